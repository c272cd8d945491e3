<tool id="seqsure_pool_bias" name="Pool errors and biases" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>measured as a profile for the other pool tools (seqsure)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_3056" operation="operation_3218"/>
    <expand macro="requirements"/>
    <command>@POOL_BIAS_COMMAND@</command>
    <inputs>
        <expand macro="pool_bias_inputs"/>
    </inputs>
    <outputs>
        <data name="profile" format="json" from_work_dir="results/profile.json" label="${tool.name} on ${on_string}: profile"/>
        <expand macro="table" name="error_rates" label="error rates" columns="min_depth,max_depth,sites,error_rate,corrected_error_rate,error_free,corrected_error_free"/>
        <expand macro="table" name="amplification" label="amplification" columns="pool,sample,depth,effective_depth,share_of_pool,amplification,amplification_sd"/>
        <expand macro="table" name="fit" label="goodness of fit" columns="test,counts,tests,failing,dispersion"/>
        <expand macro="table" name="rmse" label="accuracy" columns="barcodes,true_frequency,sites,rmse_raw,rmse_corrected"/>
        <expand macro="answer"/>
    </outputs>
    <tests>
        <test expect_num_outputs="9">
            <param name="alignments" value="pool-barcoded.bam"/>
            <param name="genotypes" value="pool-genotypes.vcf"/>
            <conditional name="reference">
                <param name="source" value="history"/>
                <param name="fasta" value="pool-reference.fa"/>
            </conditional>
            <output name="profile">
                <assert_contents>
                    <has_text_matching expression="reference_bias.: 0\.5[2-6]"/>
                </assert_contents>
            </output>
            <output name="amplification">
                <assert_contents>
                    <has_text_matching expression="\tpool-barcoded-12\t"/>
                    <has_n_lines n="13"/>
                </assert_contents>
            </output>
            <expand macro="expect_answer" pattern="(29|30|31)(\.\d)?% of reads are duplicates"/>
        </test>
        <test expect_failure="true">
            <param name="alignments" value="pilot.bam"/>
            <conditional name="reference">
                <param name="source" value="history"/>
                <param name="fasta" value="pool-reference.fa"/>
            </conditional>
            <expand macro="expect_error" text="give the reference that the reads were aligned to"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Measures what distorts allele frequencies in your pools: sequencing errors, a preference for the reference allele, and
uneven amplification within and between individuals.

**What to give it**

The same alignments and reference as for **Pool allele frequencies**. Reference bias can be measured only if the pools are
barcoded, or if you have genotypes of the individuals in them (with a table of each pool's members). The rest needs neither.

**How to read the results**

@ANSWER_HELP@

Give the **profile** to **Pool allele frequencies**, which then corrects for the reference bias too, or to **Pool study
design**, to plan with your own error rates. In **goodness of fit**, a *dispersion* near 1 means that the counts behave like
independent reads. **accuracy** has rows only where the true frequencies are known.
    ]]></help>
    <expand macro="cite_pools"/>
</tool>
