<tool id="seqsure_join_shards" name="Join shards" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>into the results that one job would give (seqsure)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_3168" operation="operation_3436"/>
    <expand macro="requirements"/>
    <command>@JOIN_SHARDS_COMMAND@</command>
    <inputs>
        <expand macro="join_shards_inputs">
            <param name="kind" type="select" label="The shards were run by">
                <option value="frequencies" selected="true">Pool allele frequencies</option>
                <option value="sync">Pool allele frequencies, with a sync file</option>
                <option value="histogram">Coverage histogram</option>
            </param>
        </expand>
    </inputs>
    <outputs>
        <expand macro="table" name="histogram" label="histogram" columns="count,bases,molecules,bases_all_copies,molecules_without_optical">
            <filter>kind == 'histogram'</filter>
        </expand>
        <expand macro="wide_table" name="frequencies" label="frequencies">
            <filter>kind != 'histogram'</filter>
        </expand>
        <data name="vcf" format="vcf_bgzip" from_work_dir="results/frequencies.vcf.gz" label="${tool.name} on ${on_string}: VCF">
            <filter>kind != 'histogram'</filter>
        </data>
        <data name="counts" format="tabular.gz" from_work_dir="results/counts.sync.gz" label="${tool.name} on ${on_string}: sync file">
            <filter>kind == 'sync'</filter>
        </data>
        <expand macro="answer"/>
    </outputs>
    <tests>
        <test expect_num_outputs="5">
            <param name="results" value="pilot-shard-2.tar,pilot-shard-1.tar" ftype="tar"/>
            <param name="kind" value="histogram"/>
            <output name="histogram">
                <assert_contents>
                    <has_text_matching expression="\n1\t638953\t6078\t"/>
                </assert_contents>
            </output>
            <expand macro="expect_answer" pattern="cover 44.8% of the genome"/>
        </test>
        <test expect_failure="true">
            <param name="results" value="pilot-shard-1.tar" ftype="tar"/>
            <param name="kind" value="histogram"/>
            <expand macro="expect_error" text="these are missing: 2"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Puts together the results of **Pool allele frequencies** or **Coverage histogram** that were run on the shards from
**Split genome**. It checks that every shard is there once, and that all were run with the same settings.

**What to give it**

The collection of *results of one shard*, and the tool that made it.

**How to read the results**

@ANSWER_HELP@

The tables are exactly those of one job on the whole genome. Run **Pool association** on the joined VCF, not on the shards,
so that its false discovery rate covers every site.
    ]]></help>
    <expand macro="cite_pools"/>
</tool>
