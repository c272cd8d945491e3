<macros>
    <import>parameters.xml</import>
    <token name="@TOOL_VERSION@">0.1.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">24.0</token>

    <!-- The repository carries seqsure itself, so only what seqsure imports is required. -->
    <xml name="requirements">
        <requirements>
            <requirement type="package" version="3.11">python</requirement>
            <requirement type="package" version="3.1.6">jinja2</requirement>
            <requirement type="package" version="3.11.2">matplotlib-base</requirement>
            <requirement type="package" version="0.68.1">numba</requirement>
            <requirement type="package" version="2.4.6">numpy</requirement>
            <requirement type="package" version="3.1.5">openpyxl</requirement>
            <requirement type="package" version="3.1.2">pandas</requirement>
            <requirement type="package" version="0.24.1">pysam</requirement>
            <requirement type="package" version="1.9.1">python-isal</requirement>
            <requirement type="package" version="1.17.1">scipy</requirement>
        </requirements>
        <required_files>
            <!-- For Pulsar. The packages lie beside the wrappers only in a Tool Shed repository, and the linter wants a match in a checkout too. -->
            <include type="regex" path="seqsure(_tools)?/|macros\.xml"/>
        </required_files>
        <stdio>
            <regex match="seqsure [a-z-]+: error: (.*)" source="stderr" level="fatal" description="\1"/>
            <exit_code range="1:" level="fatal" description="see the other message"/>
            <exit_code range=":-1" level="fatal"/>
        </stdio>
        <version_command>echo 'seqsure @TOOL_VERSION@'</version_command>
    </xml>

    <xml name="edam" tokens="topic,operation">
        <edam_topics>
            <edam_topic>@TOPIC@</edam_topic>
        </edam_topics>
        <edam_operations>
            <edam_operation>@OPERATION@</edam_operation>
        </edam_operations>
    </xml>

    <!-- Pieces of the commands in parameters.xml. A wrapper may first set the globals $more_words and $named_by_sheet. -->
    <token name="@START@"><![CDATA[
#import re
#import shlex
#def file_name($dataset)
    #set $given = getattr($dataset.element_identifier, 'unsanitized', $dataset.element_identifier)
    #return re.sub(r'[/\x00-\x1f]', '_', $given).encode()[:200].decode(errors='ignore').lstrip('.-') or 'unnamed'
#end def
#set $words = list($getVar('more_words', []))
#set $taken = set()
mkdir inputs && cd inputs &&
#set $flag = None
#set $datasets = $getVar('named_by_sheet', None) or []
@LINK_DATASETS@
    ]]></token>
    <!-- Tools name a sample after its file, so each dataset is linked under its own name. With no $flag, it is only linked. -->
    <token name="@LINK_DATASETS@"><![CDATA[
#for $dataset in $datasets
    #set $name = $file_name($dataset)
    #if $name in $taken or ',' in $name and $flag
        #set $folder = 'copy' + str(len($taken))
        #set $name = $folder + '/' + ($name.replace(',', '_') if $flag else $name)
        mkdir '$folder' &&
    #end if
    #silent $taken.add($name)
    #silent $words.extend([] if $flag is None else [$flag + $name])
    ln -s '$dataset' ${shlex.quote($name)} &&
    #if $dataset.is_of_type('bam') and $dataset.metadata.bam_index
        ln -s '$dataset.metadata.bam_index' ${shlex.quote($name + '.bai')} &&
    #elif $dataset.is_of_type('cram') and $dataset.metadata.cram_index
        ln -s '$dataset.metadata.cram_index' ${shlex.quote($name + '.crai')} &&
    #end if
#end for
    ]]></token>
    <token name="@LINK_REFERENCE@"><![CDATA[
#if str($choice.source) == 'built_in'
    #silent $words.append($flag + str($choice.genome.fields.path))
#elif str($choice.source) == 'history'
    #set $datasets = [$choice.fasta]
    @LINK_DATASETS@
#end if
    ]]></token>
    <token name="@PYTHON@">SEQSURE_QUIET=1 SEQSURE_CONFINED=1 PYTHONPATH='$__tool_directory__' python -P</token>
    <token name="@ARGUMENTS@">${shlex.join($words)} --threads "\${GALAXY_SLOTS:-1}" --out ../results &amp;&amp; cd ..</token>
    <token name="@PACK_SHARD@"><![CDATA[
#if $advanced.shard
    && tar -c -f shard.tar -C results --exclude figure.png --exclude report.html .
#end if
    ]]></token>

    <xml name="reference" tokens="label,help">
        <conditional name="reference">
            <param name="source" type="select" label="@LABEL@" help="@HELP@">
                <yield name="other_option"/>
                <option value="history">A FASTA file in my history</option>
                <option value="built_in">A genome built into this Galaxy</option>
            </param>
            <yield name="other_when"/>
            <when value="history">
                <param name="fasta" argument="--reference" type="data" format="fasta,fasta.gz" label="FASTA file"/>
            </when>
            <when value="built_in">
                <param name="genome" argument="--reference" type="select" label="Genome">
                    <options from_data_table="fasta_indexes">
                        <validator type="no_options" message="This Galaxy has no built-in genomes. Upload a FASTA file instead."/>
                    </options>
                </param>
            </when>
        </conditional>
    </xml>
    <xml name="required_reference" tokens="label,help">
        <expand macro="reference" label="@LABEL@" help="@HELP@"/>
    </xml>
    <xml name="optional_reference" tokens="label,help">
        <expand macro="reference" label="@LABEL@" help="@HELP@">
            <token name="other_option">
                <option value="none" selected="true">None</option>
            </token>
            <token name="other_when">
                <when value="none"/>
            </token>
        </expand>
    </xml>

    <!-- Text reaches the shell only through shlex, so Galaxy need not change it. -->
    <xml name="any_text">
        <sanitizer sanitize="false"/>
        <validator type="regex" message="Type this on one line.">[^\x00-\x1f]*\Z</validator>
    </xml>
    <xml name="numbers">
        <validator type="regex" message="Give a number, such as 20, 0.5 or 5M. Where several are allowed, put commas between them.">[0-9eEkKmMgG.,+ -]*\Z</validator>
    </xml>

    <!-- A suffix keeps an output's name apart from a parameter's. -->
    <xml name="table" tokens="name,label,columns" token_suffix="">
        <data name="@NAME@@SUFFIX@" format="tabular" from_work_dir="results/@NAME@.tsv" label="${tool.name} on ${on_string}: @LABEL@">
            <yield/>
            <actions>
                <action name="column_names" type="metadata" default="@COLUMNS@"/>
            </actions>
        </data>
    </xml>
    <!-- For a table whose columns depend on the input: the tsv datatype takes their names from its first line. -->
    <xml name="wide_table" tokens="name,label" token_suffix="">
        <data name="@NAME@@SUFFIX@" format="tsv" from_work_dir="results/@NAME@.tsv" label="${tool.name} on ${on_string}: @LABEL@">
            <yield/>
        </data>
    </xml>
    <xml name="shard_results">
        <data name="shard_results" format="tar" from_work_dir="shard.tar" label="${tool.name} on ${on_string}: results of one shard">
            <filter>advanced['shard']</filter>
        </data>
    </xml>
    <!-- These come last, which puts them on top of the history. -->
    <xml name="answer">
        <data name="summary" format="json" from_work_dir="results/summary.json" label="${tool.name} on ${on_string}: summary" hidden="true"/>
        <data name="report" format="html" from_work_dir="results/report.html" label="${tool.name} on ${on_string}: report to download"/>
        <data name="figure" format="png" from_work_dir="results/figure.png" label="${tool.name} on ${on_string}: figure"/>
        <expand macro="table" name="answer" label="answer" columns="item,value"/>
    </xml>

    <xml name="expect_answer" tokens="pattern">
        <output name="answer">
            <assert_contents>
                <has_text_matching expression="@PATTERN@"/>
            </assert_contents>
        </output>
        <output name="figure">
            <assert_contents>
                <has_size min="10000"/>
            </assert_contents>
        </output>
    </xml>
    <xml name="expect_error" tokens="text">
        <assert_stderr>
            <has_text text="@TEXT@"/>
            <not_has_text text="Traceback"/>
        </assert_stderr>
    </xml>

    <token name="@ANSWER_HELP@"><![CDATA[
Start with **answer**, which gives the result in a sentence, followed by anything that you should know before you act
on it, and **figure**. The **report** holds both and the top of every table. Most Galaxy servers show it only as source
code, so download it and open it in your browser. A hidden **summary** has the same in JSON, with versions and settings.
    ]]></token>

    <token name="@PILOTS_HELP@"><![CDATA[
A shallow run of each library, aligned, with its duplicates and unmapped reads still in it. Select one dataset, several,
or a collection; each library is named after its dataset. For an exome or a panel, give the targets too. The output of
**Coverage histogram** works in place of alignments, as do histograms from preseq, Picard, samtools stats and bedtools.
    ]]></token>

    <token name="@CALLSETS_HELP@"><![CDATA[
A VCF or gVCF for each callset, as several datasets or a collection, or one VCF with a sample for each. A callset is named
after its dataset. Give the files as the caller wrote them, with their failed calls and their depths still in them. Add the
reference genome if the callsets come from different callers, so that indels match however each was written.
    ]]></token>

    <xml name="cite" tokens="doi">
        <citations>
            <citation type="doi">@DOI@</citation>
            <yield/>
        </citations>
    </xml>
    <xml name="cite_coverage">
        <expand macro="cite" doi="10.1089/cmb.2019.0264"/>
    </xml>
    <xml name="cite_pools">
        <expand macro="cite" doi="10.1002/gepi.21648"/>
    </xml>
    <xml name="cite_replicates">
        <expand macro="cite" doi="10.3389/fgene.2023.1148147"/>
    </xml>
</macros>
