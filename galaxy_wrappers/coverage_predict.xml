<tool id="seqsure_coverage_predict" name="Predict coverage" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>of deeper sequencing from a shallow pilot (seqsure)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_3168" operation="operation_3218"/>
    <expand macro="requirements"/>
    <command>@COVERAGE_PREDICT_COMMAND@</command>
    <inputs>
        <expand macro="coverage_predict_inputs"/>
    </inputs>
    <outputs>
        <expand macro="table" name="prediction" label="prediction" columns="sample,min_depth,fold,reads,covered,low,high,fraction,mean_depth"/>
        <expand macro="answer"/>
    </outputs>
    <tests>
        <test expect_num_outputs="5">
            <param name="pilots" value="pilot.bam,pilot-even.tsv"/>
            <param name="min_depth" value="1,8"/>
            <param name="fold" value="1,30"/>
            <output name="prediction">
                <assert_contents>
                    <has_text_matching expression="\npilot\t1\t1\t12898\t895442\t"/>
                    <has_text_matching expression="\npilot\t8\t30\t\S+\t1\.?[678]"/>
                    <has_text_matching expression="\npilot-even\t8\t30\t"/>
                    <has_n_lines n="9"/>
                </assert_contents>
            </output>
            <expand macro="expect_answer" pattern="2 libraries"/>
        </test>
        <test expect_failure="true">
            <param name="pilots" value="pilot.bam"/>
            <param name="min_depth" value="0"/>
            <expand macro="expect_error" text="--min-depth must be at least 1"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Predicts how much of the genome, or of your targets, will be covered at least a given number of times if you sequence
the same library more deeply. To turn a goal into a number of reads and a price, use **Plan sequencing**.

**What to give it**

@PILOTS_HELP@

**How to read the results**

@ANSWER_HELP@

The **prediction** has a row for each library, depth and amount of sequencing. *fold* is that amount as a multiple of
the pilot, and *reads* counts the pilot's too. *covered* is the number of positions, which very likely lies between
*low* and *high*, and *fraction* is its share of the genome. Duplicates are not counted as coverage.
    ]]></help>
    <expand macro="cite_coverage"/>
</tool>
