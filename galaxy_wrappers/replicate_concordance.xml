<tool id="seqsure_replicate_concordance" name="Replicate concordance" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>and a check for swapped samples (seqsure)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_0199" operation="operation_3197"/>
    <expand macro="requirements"/>
    <command>@REPLICATE_CONCORDANCE_COMMAND@</command>
    <inputs>
        <expand macro="replicate_concordance_inputs"/>
    </inputs>
    <outputs>
        <expand macro="table" name="concordance" label="concordance" columns="first,second,type,sites,concordant,concordance,shared,shared_concordance"/>
        <expand macro="table" name="identity" label="check of identity" columns="first,second,compared,differing,verdict,evidence"/>
        <expand macro="table" name="precision" label="precision against the truth" columns="type,group,sites,truly_reference,truly_heterozygous,truly_homozygous,precision">
            <filter>truth</filter>
        </expand>
        <expand macro="table" name="genotypes" label="genotype tables" columns="first,second,type,first_says,reference,heterozygous,homozygous,no_call,absent"/>
        <expand macro="wide_table" name="discordant" label="discordant sites"/>
        <expand macro="answer"/>
    </outputs>
    <tests>
        <test expect_num_outputs="8">
            <param name="vcfs" value="replicate1.vcf.gz,replicate2.vcf.gz,replicate3.vcf.gz" ftype="vcf_bgzip"/>
            <output name="concordance">
                <assert_contents>
                    <has_text_matching expression="\nall\tall\tsnv\t2654\t2546\t"/>
                </assert_contents>
            </output>
            <output name="identity">
                <assert_contents>
                    <has_text_matching expression="\nreplicate1\treplicate2\t\d+\t\d+\tsame\t"/>
                </assert_contents>
            </output>
            <expand macro="expect_answer" pattern="agree at 95.9% of 2,654 SNV sites"/>
        </test>
        <test expect_num_outputs="9">
            <param name="vcfs" value="replicates-joint.vcf.gz" ftype="vcf_bgzip"/>
            <param name="truth" value="replicates-truth.vcf.gz" ftype="vcf_bgzip"/>
            <param name="regions" value="replicates-confident.bed"/>
            <output name="concordance">
                <assert_contents>
                    <has_text_matching expression="\nall\tall\tsnv\t2567\t"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true">
            <param name="vcfs" value="replicate1.vcf.gz" ftype="vcf_bgzip"/>
            <expand macro="expect_error" text="there is only one callset"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Shows how well callsets agree, all together and pair by pair, and checks that they come from one individual.

**What to give it**

@CALLSETS_HELP@

**How to read the results**

@ANSWER_HELP@

Read the **check of identity** first: if a pair is not the "same", a sample was probably swapped. *concordance* is the share of
sites, among those that any callset calls, where the genotypes agree. Agreement is not truth, since replicates can share an
artefact. **Merge replicate calls** allows for that.
    ]]></help>
    <expand macro="cite_replicates"/>
</tool>
