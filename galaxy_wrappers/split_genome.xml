<tool id="seqsure_split_genome" name="Split genome" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>into shards of equal work, for separate jobs (seqsure)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_3168" operation="operation_3359"/>
    <expand macro="requirements"/>
    <command>@SPLIT_GENOME_COMMAND@</command>
    <inputs>
        <expand macro="split_genome_inputs"/>
    </inputs>
    <outputs>
        <collection name="shard_files" type="list" label="${tool.name} on ${on_string}: shards">
            <discover_datasets pattern="(?P&lt;designation&gt;shard-\d+)\.bed" directory="results" format="bed"/>
        </collection>
        <expand macro="table" name="extents" label="extent of each shard" columns="shard,first_chrom,first_pos,last_chrom,last_pos,work"/>
        <expand macro="answer"/>
    </outputs>
    <tests>
        <test expect_num_outputs="6">
            <param name="alignments" value="pilot.bam"/>
            <param name="shards" value="2"/>
            <output_collection name="shard_files" type="list" count="2">
                <element name="shard-0002">
                    <assert_contents>
                        <has_text_matching expression="chr2\t0\t800000"/>
                    </assert_contents>
                </element>
            </output_collection>
            <output name="extents">
                <assert_contents>
                    <has_text_matching expression="\n1\tchr1\t1\tchr1\t10\d{5}\t0\.(49|5)"/>
                </assert_contents>
            </output>
            <expand macro="expect_answer" pattern="cut into 2 shards"/>
        </test>
        <test expect_failure="true">
            <param name="alignments" value="pilot.bam,pool-case1.bam"/>
            <expand macro="expect_error" text="has other contigs"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Cuts the genome into stretches that hold about equal numbers of reads, so that Galaxy can run one large analysis as many
jobs at once. The workflow *seqsure: pools in shards* does all of this for you.

**What to give it**

The alignments that you are going to analyse.

**How to read the results**

@ANSWER_HELP@

Open **Pool allele frequencies** or **Coverage histogram**, and under *Advanced options* give the collection of **shards**
as *Shard*. Galaxy starts a job for each. Give the collection of their results to **Join shards**.
    ]]></help>
    <expand macro="cite_pools"/>
</tool>
