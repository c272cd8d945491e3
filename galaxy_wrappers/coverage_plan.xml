<tool id="seqsure_coverage_plan" name="Plan sequencing" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>to reach a coverage goal, from a shallow pilot (seqsure)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_3168" operation="operation_3218"/>
    <expand macro="requirements"/>
    <command><![CDATA[
#set global $named_by_sheet = $plate.targets
@COVERAGE_PLAN_COMMAND@
    ]]></command>
    <inputs>
        <expand macro="coverage_plan_inputs"/>
        <section name="plate" title="Plates with several sets of targets" expanded="false">
            <param name="targets" type="data" format="bed,interval" multiple="true" optional="true" label="BED files that the plate sheet names" help="Its regions column holds these datasets' names."/>
        </section>
    </inputs>
    <outputs>
        <expand macro="table" name="plan" label="plan" columns="sample,status,goal,unit,done,total,to_order,low,high,fold,gigabases,lanes,cost,cost_low,cost_high,pool_share,now,limit,stops_paying,reason"/>
        <expand macro="table" name="budget" label="ways to split the budget" columns="samples,unit,each,achieved,reaches_goal,best">
            <filter>advanced['budget']</filter>
        </expand>
        <expand macro="answer"/>
    </outputs>
    <tests>
        <test expect_num_outputs="5">
            <param name="pilots" value="pilot.bam"/>
            <param name="min_depth" value="8"/>
            <param name="fraction" value="0.9"/>
            <param name="price_per_gb" value="5"/>
            <output name="plan">
                <assert_contents>
                    <has_text_matching expression="\npilot\treachable\t"/>
                    <has_n_lines n="2"/>
                </assert_contents>
            </output>
            <expand macro="expect_answer" pattern="sequence (1[6-9]|2[01])\d,000 more read pairs"/>
        </test>
        <test expect_num_outputs="6">
            <param name="pilots" value="pilot-even.tsv,pilot-exhausted.tsv"/>
            <section name="advanced">
                <param name="budget" value="2000000"/>
            </section>
            <output name="plan">
                <assert_contents>
                    <has_text_matching expression="\npilot-even\treachable\t"/>
                    <has_text_matching expression="\npilot-exhausted\t.*levels off"/>
                    <has_n_lines n="3"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="5">
            <param name="pilots" value="pilot.bam,pilot-even.tsv,pilot-single-cell.tsv,pilot-exhausted.tsv"/>
            <param name="samples" value="pilot-plate.tsv"/>
            <section name="plate">
                <param name="targets" value="pilot-targets.bed"/>
            </section>
            <output name="plan">
                <assert_contents>
                    <has_text_matching expression="\npanel\treachable\tcover 80% of the targets"/>
                    <has_n_lines n="6"/>
                </assert_contents>
            </output>
        </test>
        <test expect_failure="true">
            <param name="pilots" value="pilot.bam"/>
            <param name="mean_depth" value="30"/>
            <param name="molecules" value="1000"/>
            <expand macro="expect_error" text="give --mean-depth or --molecules, not both"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Says how many more reads to order to reach your goal, and what they will cost, or that the library cannot get there. The
goal is a share of the genome or targets covered at least so many times, a mean depth, or a number of distinct molecules.

**What to give it**

@PILOTS_HELP@

If the libraries of a plate have different goals, add a sheet with a *sample* column, which holds the datasets' names,
and columns such as *min_depth* and *fraction*.

**How to read the results**

@ANSWER_HELP@

The **plan** has a row for each library. *to_order* is what you still need, in the *unit* shown, and it very likely lies
between *low* and *high*: order *high* if falling short would be costly. *pool_share* is the library's share of a top-up
pool. When *status* is not "reachable", *reason* says why; a library that levels off needs a new preparation, not more
reads.
    ]]></help>
    <expand macro="cite_coverage"/>
</tool>
