<tool id="seqsure_pool_design" name="Pool study design" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>for the number, size and depth of pools (seqsure)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_3517" operation="operation_2426"/>
    <expand macro="requirements"/>
    <command>@POOL_DESIGN_COMMAND@</command>
    <inputs>
        <expand macro="pool_design_inputs"/>
    </inputs>
    <outputs>
        <expand macro="table" name="power" label="power" columns="frequency,relative_risk,genotyping,simplified,full,corrected,chi_square"/>
        <expand macro="table" name="accuracy" label="accuracy" columns="frequency,rmse_simplified,rmse_full,rmse_corrected,share_sequencing_errors,share_reference_bias,share_amplification_within,share_amplification_across"/>
        <expand macro="table" name="budget" suffix="_table" label="designs within the budget" columns="pools,pool_size,depth,cost,power">
            <filter>budget</filter>
        </expand>
        <expand macro="answer"/>
    </outputs>
    <tests>
        <test expect_num_outputs="6">
            <param name="pools" value="20"/>
            <param name="pool_size" value="25"/>
            <param name="depth" value="200"/>
            <section name="advanced">
                <param name="simulations" value="400"/>
            </section>
            <output name="power">
                <assert_contents>
                    <has_text_matching expression="\n0.3\t1.3\t0\.(7[6-9]|8)"/>
                </assert_contents>
            </output>
            <expand macro="expect_answer" pattern="is [56]\d%. Genotyping"/>
        </test>
        <test expect_failure="true">
            <param name="budget" value="10"/>
            <expand macro="expect_error" text="the cost of the smallest study"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Before you sequence anything: simulates a study of pooled cases and controls, and says how likely it is to find an allele
of a given frequency and effect. Given a budget, it chooses the number of pools, their size and their depth for you.

**What to give it**

No data is needed. If you have already sequenced some pools, give their profile from **Pool errors and biases**, so that your
own error and duplicate rates are used. For a scan of a whole genome, set the significance level to 5e-8.

**How to read the results**

@ANSWER_HELP@

In **power**, *corrected* is the chance of a significant result with seqsure's analysis, and *genotyping* the chance if
everyone were genotyped. Studies usually aim for 0.8. **accuracy** gives the typical error of one pool's frequency, and what
causes it.
    ]]></help>
    <expand macro="cite_pools"/>
</tool>
