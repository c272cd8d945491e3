<tool id="seqsure_pool_association" name="Pool association" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>tests of which allele frequencies differ between groups (seqsure)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_3517" operation="operation_3658"/>
    <expand macro="requirements"/>
    <command><![CDATA[
#set $datasets = $case_datasets or []
#set global $more_words = ['--cases=' + $file_name($dataset) for $dataset in $datasets if $dataset]
@POOL_ASSOCIATION_COMMAND@
    ]]></command>
    <inputs>
        <expand macro="pool_association_inputs">
            <param name="case_datasets" type="data" format="bam,unsorted.bam,qname_sorted.bam,cram,sam" multiple="true" optional="true" label="Alignments of the case pools" help="The simplest way to say which pools are cases: only their names are used. Or type the names below, or give a sample sheet."/>
        </expand>
    </inputs>
    <outputs>
        <expand macro="wide_table" name="association" label="tests"/>
        <expand macro="wide_table" name="fst" label="FST in windows"/>
        <expand macro="answer"/>
    </outputs>
    <tests>
        <test expect_num_outputs="6">
            <param name="frequencies" value="pool-counts.vcf"/>
            <param name="samples" value="pool-samples.tsv"/>
            <output name="association">
                <assert_contents>
                    <has_text_matching expression="\nchr3\t250001\t\w\t\w\t0\.[34]\d*\t[0-9.]+e-"/>
                    <has_n_lines n="3001"/>
                </assert_contents>
            </output>
            <expand macro="expect_answer" pattern="strongest is at chr3:250,001"/>
        </test>
        <test expect_num_outputs="6">
            <param name="frequencies" value="pool-counts.vcf"/>
            <param name="case_datasets" value="pool-case1.bam,pool-case2.bam,pool-case3.bam"/>
            <param name="pool_size" value="25"/>
            <expand macro="expect_answer" pattern="chr3:250,001, 0.4 higher in frequency in cases"/>
        </test>
        <test expect_failure="true">
            <param name="frequencies" value="pool-counts.vcf"/>
            <param name="cases" value="nobody"/>
            <expand macro="expect_error" text="--cases names 'nobody'"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Tests each allele for a difference in frequency between two groups of pools, such as cases and controls or evolved and
ancestral populations. It allows both for the few individuals in a pool and for the few reads over a site.

**What to give it**

The **VCF** from **Pool allele frequencies**, or another VCF with allele depths, a sync file or an mpileup. Say which pools
are the cases in any one of three ways: select their alignments (only the datasets' names are used), type their names, or
give a sample sheet. All other pools are controls. Only a sheet can also give covariates, a trait, or paired replicates.

**How to read the results**

@ANSWER_HELP@

In **tests**, *effect* is the allele's frequency in cases minus that in controls. Choose sites by *q_value*: of those under
0.05, about 5% are expected to be false. In the figure, points should follow the diagonal until its far end. If they leave it
early, the groups differ all over the genome, perhaps by ancestry or by batch.
    ]]></help>
    <expand macro="cite_pools"/>
</tool>
