<tool id="seqsure_callset_score" name="Score calls" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>against a truth set (seqsure)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_0199" operation="operation_2428"/>
    <expand macro="requirements"/>
    <command>@CALLSET_SCORE_COMMAND@</command>
    <inputs>
        <expand macro="callset_score_inputs"/>
    </inputs>
    <outputs>
        <expand macro="table" name="scores" label="scores" columns="callset,rule,type,filter,stratum,tp,fp,fn,tn,precision,recall,f1,accuracy,precision_low,precision_high,recall_low,recall_high"/>
        <expand macro="table" name="wrong" label="wrong calls" columns="callset,chrom,pos,ref,alt,type,error,genotype,filter,true_genotype,true_filter"/>
        <expand macro="table" name="curve" label="precision and recall by quality" columns="callset,score,type,threshold,tp,fp,fn,precision,recall"/>
        <expand macro="answer"/>
    </outputs>
    <tests>
        <test expect_num_outputs="7">
            <param name="vcfs" value="replicates-joint.vcf.gz" ftype="vcf_bgzip"/>
            <param name="truth" value="replicates-truth.vcf.gz" ftype="vcf_bgzip"/>
            <param name="regions" value="replicates-confident.bed"/>
            <output name="scores">
                <assert_contents>
                    <has_text_matching expression="\nrep1\tgenotype\tsnv\tpass\tall\t2426\t101\t21\t29\t"/>
                </assert_contents>
            </output>
            <output name="wrong">
                <assert_contents>
                    <has_text_matching expression="\nrep1\tchr1\t99925\tG\tT\tsnv\tfalse call\t"/>
                </assert_contents>
            </output>
            <expand macro="expect_answer" pattern="95 false, 15 missed"/>
        </test>
        <test expect_failure="true">
            <param name="vcfs" value="replicate1.vcf.gz" ftype="vcf_bgzip"/>
            <param name="truth" value="replicates-joint.vcf.gz" ftype="vcf_bgzip"/>
            <expand macro="expect_error" text="truth needs one"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Counts the right, false and missed calls of one or more callsets, for SNVs and indels apart.

**What to give it**

Your callsets, a truth set of the same individual, and the truth set's confident regions. For an exome or a panel, give the
targets too, or everything outside them counts as missed. With the reference, indels match however they were written.

**How to read the results**

@ANSWER_HELP@

In **scores**, start with the rows whose *rule* is genotype and whose *filter* is pass. *precision* is the share of your calls
that are right, and *recall* the share of true variants that you found. **wrong calls** lists each mistake beside the truth.
    ]]></help>
    <expand macro="cite_replicates"/>
</tool>
