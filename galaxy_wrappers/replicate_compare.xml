<tool id="seqsure_replicate_compare" name="Compare merging models" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>on your own replicates (seqsure)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_0199" operation="operation_2424"/>
    <expand macro="requirements"/>
    <command>@REPLICATE_COMPARE_COMMAND@</command>
    <inputs>
        <expand macro="replicate_compare_inputs"/>
    </inputs>
    <outputs>
        <expand macro="wide_table" name="models" suffix="_table" label="models"/>
        <expand macro="table" name="covariates" label="effects of covariates" columns="type,covariates,bic,covariate,class,against,log_odds_per_unit,p_value"/>
        <expand macro="answer"/>
    </outputs>
    <tests>
        <test expect_num_outputs="6">
            <param name="vcfs" value="replicates-joint.vcf.gz" ftype="vcf_bgzip"/>
            <param name="truth" value="replicates-truth.vcf.gz" ftype="vcf_bgzip"/>
            <param name="regions" value="replicates-confident.bed"/>
            <param name="models" value="auto,consensus,lca"/>
            <output name="models_table">
                <assert_contents>
                    <has_text_matching expression="\nrep1\tinput\tsnv\t2567\t.*\t2426\t101\t11\t29\t"/>
                </assert_contents>
            </output>
            <expand macro="expect_answer" pattern="auto makes the fewest SNV errors"/>
        </test>
        <test expect_failure="true">
            <param name="vcfs" value="replicate1.vcf.gz" ftype="vcf_bgzip"/>
            <expand macro="expect_error" text="there is only one callset"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Merges the same callsets with every model, and sets the results side by side. With a truth set, such as for a Genome in a
Bottle sample that you sequenced as a control, it shows which model suits your laboratory.

**What to give it**

@CALLSETS_HELP@

**How to read the results**

@ANSWER_HELP@

**models** has a row for each input and model, with its shares of reference, heterozygous and homozygous sites. Given truth,
*fp* counts false calls and *fn* missed ones. *bic* compares only models of the same kind, and lower is better.
    ]]></help>
    <expand macro="cite_replicates"/>
</tool>
