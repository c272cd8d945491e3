<tool id="seqsure_library_complexity" name="Library complexity" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>and the duplicates to expect, as preseq gives them (seqsure)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_3168" operation="operation_3218"/>
    <expand macro="requirements"/>
    <command>@LIBRARY_COMPLEXITY_COMMAND@</command>
    <inputs>
        <expand macro="library_complexity_inputs"/>
    </inputs>
    <outputs>
        <expand macro="table" name="complexity" label="complexity" columns="sample,min_count,fold,reads,distinct,low,high,duplicate_rate,sample_coverage,sample_coverage_low,sample_coverage_high,kmer_fraction,kmer_fraction_low,kmer_fraction_high"/>
        <expand macro="table" name="library_size" label="library size" columns="sample,reads,fragments,distinct,duplicate_rate,lower_bound,lower_bound_low,lower_bound_high,population,population_low,population_high"/>
        <collection name="preseq" type="list" label="${tool.name} on ${on_string}: preseq curves, for MultiQC">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.preseq\.txt" directory="results" format="tabular"/>
        </collection>
        <expand macro="answer"/>
    </outputs>
    <tests>
        <test expect_num_outputs="7">
            <param name="pilots" value="pilot.bam"/>
            <output name="complexity">
                <assert_contents>
                    <has_text_matching expression="\npilot\t1\t1\t12898\t6166\t"/>
                </assert_contents>
            </output>
            <output name="library_size">
                <assert_contents>
                    <has_text_matching expression="\npilot\t12898\t6254\t6166\t"/>
                </assert_contents>
            </output>
            <output_collection name="preseq" type="list" count="1">
                <element name="pilot">
                    <assert_contents>
                        <has_text_matching expression="^TOTAL_READS\tEXPECTED_DISTINCT"/>
                    </assert_contents>
                </element>
            </output_collection>
            <expand macro="expect_answer" pattern="6,170 distinct molecules"/>
        </test>
        <test expect_failure="true">
            <param name="pilots" value="pilot.bam"/>
            <param name="fold" value="0"/>
            <expand macro="expect_error" text="--fold must be at least"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Predicts how many distinct molecules deeper sequencing will find, what share of the reads will then be duplicates, and
how many molecules the whole library holds.

**What to give it**

@PILOTS_HELP@

**How to read the results**

@ANSWER_HELP@

In **complexity**, *distinct* is the number of molecules expected at each amount of sequencing, and *duplicate_rate* the
share of reads wasted. In **library size**, trust *lower_bound* more than *population*: no pilot can rule out a great many
rare molecules. Give the **preseq curves** to MultiQC as the output of preseq.
    ]]></help>
    <expand macro="cite_coverage"/>
</tool>
