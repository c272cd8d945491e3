<tool id="seqsure_coverage_histogram" name="Coverage histogram" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>of depth and duplicates in a library (seqsure)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_3168" operation="operation_3218"/>
    <expand macro="requirements"/>
    <command>@COVERAGE_HISTOGRAM_COMMAND@ @PACK_SHARD@</command>
    <inputs>
        <expand macro="coverage_histogram_inputs"/>
    </inputs>
    <outputs>
        <expand macro="table" name="histogram" label="histogram" columns="count,bases,molecules,bases_all_copies,molecules_without_optical">
            <filter>not advanced['shard']</filter>
        </expand>
        <expand macro="shard_results"/>
        <expand macro="answer"/>
    </outputs>
    <tests>
        <test expect_num_outputs="5">
            <param name="alignments" value="pilot.bam"/>
            <output name="histogram">
                <assert_contents>
                    <has_text_matching expression="\n1\t638953\t6078\t"/>
                </assert_contents>
            </output>
            <expand macro="expect_answer" pattern="cover 44.8% of the genome"/>
        </test>
        <test expect_num_outputs="5">
            <param name="alignments" value="pilot.bam"/>
            <section name="advanced">
                <param name="shard" value="pilot-shard-1.bed" ftype="bed"/>
            </section>
            <output name="shard_results">
                <assert_contents>
                    <has_size min="150000" max="200000"/>
                </assert_contents>
            </output>
            <expand macro="expect_answer" pattern="Shard 1 of 2 holds 6,[23]\d0 reads"/>
        </test>
        <test expect_failure="true">
            <param name="alignments" value="pilot.bam"/>
            <section name="advanced">
                <param name="min_mapq" value="255"/>
            </section>
            <expand macro="expect_error" text="lower --min-mapq"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Measures a sequenced library: how deeply it covers the genome, and how many times each molecule was read. The small
table that it makes can stand in for the alignments in **Plan sequencing**, **Predict coverage** and **Library
complexity**, which then take seconds and give the same answers.

**What to give it**

The alignments of one library, as they came from the aligner. Leave duplicates and unmapped reads in the file: you paid
for them, and they show how much the library has left to give. Duplicates need not be marked. For an exome or a panel,
give the targets too. For many libraries, choose a collection, and each gets its own histogram.

**How to read the results**

@ANSWER_HELP@

In the **histogram**, the row whose *count* is 5 gives the positions covered exactly 5 times (*bases*) and the molecules
read exactly 5 times (*molecules*). Keep the lines that start with #; the other tools need them.
    ]]></help>
    <expand macro="cite_coverage"/>
</tool>
