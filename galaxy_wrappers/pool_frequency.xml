<tool id="seqsure_pool_frequency" name="Pool allele frequencies" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>corrected for duplicates, errors and bias (seqsure)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_3056" operation="operation_3227"/>
    <expand macro="requirements"/>
    <command>@POOL_FREQUENCY_COMMAND@ @PACK_SHARD@</command>
    <inputs>
        <expand macro="pool_frequency_inputs"/>
    </inputs>
    <outputs>
        <expand macro="wide_table" name="frequencies" label="frequencies">
            <filter>not advanced['shard']</filter>
        </expand>
        <data name="vcf" format="vcf_bgzip" from_work_dir="results/frequencies.vcf.gz" label="${tool.name} on ${on_string}: VCF">
            <filter>not advanced['shard']</filter>
        </data>
        <data name="counts" format="tabular.gz" from_work_dir="results/counts.sync.gz" label="${tool.name} on ${on_string}: sync file">
            <filter>sync and not advanced['shard']</filter>
        </data>
        <expand macro="shard_results"/>
        <expand macro="answer"/>
    </outputs>
    <tests>
        <test expect_num_outputs="6">
            <param name="alignments" value="pool-case1.bam,pool-control1.bam"/>
            <param name="pool_size" value="25"/>
            <conditional name="reference">
                <param name="source" value="history"/>
                <param name="fasta" value="pool-reference.fa"/>
            </conditional>
            <output name="frequencies">
                <assert_contents>
                    <has_text_matching expression="\nchr1\t3551\tG\tA\tpool-control1\t137\t124\t13\t0\.(09|10)"/>
                </assert_contents>
            </output>
            <output name="vcf" decompress="true">
                <assert_contents>
                    <has_text_matching expression="FORMAT\tpool-case1\tpool-control1\n"/>
                </assert_contents>
            </output>
            <expand macro="expect_answer" pattern="Found 5\d variable sites"/>
        </test>
        <test expect_num_outputs="7">
            <param name="alignments" value="pool-case1.bam"/>
            <param name="method" value="raw"/>
            <param name="sync" value="true"/>
            <conditional name="reference">
                <param name="source" value="built_in"/>
                <param name="genome" value="example"/>
            </conditional>
            <output name="counts" decompress="true">
                <assert_contents>
                    <has_text_matching expression="^chr1\t1\tC\t0:0:1:0:0:0\n"/>
                </assert_contents>
            </output>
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

Finds the sites that vary in pools of individuals, and estimates each pool's allele frequencies there. Duplicate reads are
weighed rather than thrown away, and sequencing errors are taken out.

**What to give it**

The alignments of all your pools together, as several datasets or a collection, and the reference that they were aligned
to. Each pool is named after its dataset. Leave duplicates in the files. Say how many individuals a pool holds if you know:
it tells a rare allele from an error. For RNA, switch off the correction for duplicates under *Advanced options*.

**How to read the results**

@ANSWER_HELP@

**frequencies** has a row for each site, allele and pool. *frequency* is the allele's share of the pool's chromosomes, and
very likely lies between *low* and *high*. *effective_depth* is the number of independent reads that the estimate is worth.
Distrust a site whose *filter* is not PASS. Give the **VCF** to **Pool association** to compare groups of pools.
    ]]></help>
    <expand macro="cite_pools"/>
</tool>
