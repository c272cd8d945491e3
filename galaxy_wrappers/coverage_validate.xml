<tool id="seqsure_coverage_validate" name="Validate coverage predictions" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>by thinning a deep library (seqsure)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_3168" operation="operation_3218"/>
    <expand macro="requirements"/>
    <command>@COVERAGE_VALIDATE_COMMAND@</command>
    <inputs>
        <expand macro="coverage_validate_inputs"/>
    </inputs>
    <outputs>
        <expand macro="table" name="errors" label="errors by depth" columns="sample,pilot_size,method,min_depth,error,error_sd,held"/>
        <expand macro="table" name="mean_errors" label="mean errors" columns="sample,pilot_size,method,error,error_sd,held"/>
        <expand macro="answer"/>
    </outputs>
    <tests>
        <test expect_num_outputs="6">
            <param name="libraries" value="pilot-deep-counts.tsv"/>
            <param name="replicates" value="2"/>
            <section name="advanced">
                <param name="methods" value="auto,ztp"/>
            </section>
            <output name="mean_errors">
                <assert_contents>
                    <has_text_matching expression="\tauto\t0\.0[01]"/>
                    <has_text_matching expression="\tztp\t0\.3"/>
                    <has_n_lines n="3"/>
                </assert_contents>
            </output>
            <expand macro="expect_answer" pattern="mean error"/>
        </test>
        <test expect_failure="true">
            <param name="replicates" value="2"/>
            <expand macro="expect_error" text="give either a deeply sequenced library or --model"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Shows how far predictions can be trusted for libraries like yours. It thins a deeply sequenced library into small pilots,
predicts the whole from each with every estimator, and compares the predictions with what was really found.

**What to give it**

One or more deeply sequenced libraries, as alignments or histograms. Give several pilot sizes to learn how small a pilot
will do. With no data of your own, choose some of the models instead.

**How to read the results**

@ANSWER_HELP@

*error* is relative: 0.02 means that the predictions were off by about 2%. The estimator called auto is the one that the
other tools use unless you choose another.
    ]]></help>
    <expand macro="cite_coverage"/>
</tool>
