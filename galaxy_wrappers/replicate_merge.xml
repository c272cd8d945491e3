<tool id="seqsure_replicate_merge" name="Merge replicate calls" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>into one callset, with no truth set (seqsure)</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="edam" topic="topic_0199" operation="operation_3675"/>
    <expand macro="requirements"/>
    <command>@REPLICATE_MERGE_COMMAND@</command>
    <inputs>
        <expand macro="replicate_merge_inputs"/>
    </inputs>
    <outputs>
        <data name="merged" format="vcf_bgzip" from_work_dir="results/merged.vcf.gz" label="${tool.name} on ${on_string}: merged calls"/>
        <expand macro="table" name="inputs" label="accuracy of each input" columns="callset,type,calls,precision,recall"/>
        <expand macro="wide_table" name="review" label="calls to review"/>
        <expand macro="answer"/>
    </outputs>
    <tests>
        <test expect_num_outputs="7">
            <param name="vcfs" value="replicate1.vcf.gz,replicate2.vcf.gz,replicate3.vcf.gz" ftype="vcf_bgzip"/>
            <output name="merged" decompress="true">
                <assert_contents>
                    <has_text_matching expression="\nchr1\t15000\t\S+\tT\tG\t.*\t0/0"/>
                </assert_contents>
            </output>
            <output name="inputs">
                <assert_contents>
                    <has_text_matching expression="\nreplicate1\tsnv\t2611\t0\.9[5-7]"/>
                </assert_contents>
            </output>
            <output name="review">
                <assert_contents>
                    <has_text_matching expression="\nchr1\t15000\tT\tG\tsnv\trejected\t"/>
                </assert_contents>
            </output>
            <expand macro="expect_answer" pattern="keeps 2,5\d\d SNVs"/>
        </test>
        <test expect_failure="true">
            <param name="vcfs" value="replicate1.vcf.gz" ftype="vcf_bgzip"/>
            <expand macro="expect_error" text="there is only one callset"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Makes one callset from two or more of the same individual: replicates, platforms or callers. It learns from the callsets
themselves which kinds of call to trust, and so also removes artefacts on which they all agree.

**What to give it**

@CALLSETS_HELP@

**How to read the results**

@ANSWER_HELP@

In **merged calls**, report the sites whose FILTER is PASS. Rejected sites stay in the file, marked and called 0/0. **calls to
review** lists each call that was rejected, changed or promoted, beside every input's evidence: look up any that matters to you.
    ]]></help>
    <expand macro="cite_replicates"/>
</tool>
