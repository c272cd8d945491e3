<macros>
    <!-- Made from the tools' declarations by scripts/regenerate.py. Do not edit. -->
    <token name="@COVERAGE_HISTOGRAM_COMMAND@">
@START@
#set $flag = ''
#set $datasets = [$alignments] if $alignments else []
@LINK_DATASETS@
#silent $words.extend(str($keep_duplicates).split())
#set $flag = '--reference='
#set $choice = $reference
@LINK_REFERENCE@
#set $flag = '--regions='
#set $datasets = [$regions] if $regions else []
@LINK_DATASETS@
#set $flag = '--exclude='
#set $datasets = [$advanced.exclude] if $advanced.exclude else []
@LINK_DATASETS@
#if str($advanced.min_mapq) not in ('', 'None')
    #silent $words.append('--min-mapq=' + str($advanced.min_mapq))
#end if
#set $flag = '--shard='
#set $datasets = [$advanced.shard] if $advanced.shard else []
@LINK_DATASETS@
@PYTHON@ -m seqsure_tools.coverage_histogram @ARGUMENTS@
    </token>
    <xml name="coverage_histogram_inputs">
        <param name="alignments" type="data" format="bam,unsorted.bam,qname_sorted.bam,cram,sam,bed,interval" optional="false" label="Aligned reads" help="One library, as BAM, CRAM, SAM or BED, in any order and with its duplicates still in it." />
        <yield />
        <param argument="--keep-duplicates" type="boolean" truevalue="--keep-duplicates" falsevalue="" checked="false" label="Count every copy of a molecule" help="Otherwise a molecule adds to the depth once, whether or not its duplicates were flagged." />
        <expand macro="optional_reference" label="Reference genome" help="The FASTA file that the reads were aligned to." />
        <param argument="--regions" type="data" format="bed,interval" optional="true" label="Target regions" help="Look only at these, such as an exome's or a panel's BED." />
        <section name="advanced" title="Advanced options" expanded="false">
            <param argument="--exclude" type="data" format="bed,interval" optional="true" label="Regions to leave out" help="A BED file, such as a blacklist." />
            <param argument="--min-mapq" type="integer" value="20" optional="false" label="Least mapping quality" help="Alignments of lower mapping quality are left out.">
                <validator min="0" max="255" type="in_range" />
            </param>
            <param argument="--shard" type="data" format="bed,interval" optional="true" label="Shard" help="One of split-genome's files: do only that part of the work, for join-shards to put together." />
        </section>
    </xml>
    <token name="@COVERAGE_PLAN_COMMAND@">
@START@
#set $flag = ''
#set $datasets = $pilots if $pilots else []
@LINK_DATASETS@
#if str($min_depth) not in ('', 'None')
    #silent $words.append('--min-depth=' + str($min_depth))
#end if
#if str($fraction) not in ('', 'None')
    #silent $words.append('--fraction=' + str($fraction))
#end if
#if str($mean_depth) not in ('', 'None')
    #silent $words.append('--mean-depth=' + str($mean_depth))
#end if
#if str($molecules) not in ('', 'None')
    #silent $words.append('--molecules=' + str($molecules))
#end if
#set $flag = '--samples='
#set $datasets = [$samples] if $samples else []
@LINK_DATASETS@
#if str($price_per_gb) not in ('', 'None')
    #silent $words.append('--price-per-gb=' + str($price_per_gb))
#end if
#if str($sequenced_reads) not in ('', 'None')
    #silent $words.append('--sequenced-reads=' + str($sequenced_reads))
#end if
#set $flag = '--reference='
#set $choice = $reference
@LINK_REFERENCE@
#set $flag = '--regions='
#set $datasets = [$regions] if $regions else []
@LINK_DATASETS@
#if str($advanced.price_per_lane) not in ('', 'None')
    #silent $words.append('--price-per-lane=' + str($advanced.price_per_lane))
#end if
#if str($advanced.lane_size) not in ('', 'None')
    #silent $words.append('--lane-size=' + str($advanced.lane_size))
#end if
#if str($advanced.budget) not in ('', 'None')
    #silent $words.append('--budget=' + str($advanced.budget))
#end if
#if str($advanced.sample_cost) not in ('', 'None')
    #silent $words.append('--sample-cost=' + str($advanced.sample_cost))
#end if
#if str($advanced.efficiency) not in ('', 'None')
    #silent $words.append('--efficiency=' + str($advanced.efficiency))
#end if
#if str($advanced.method) not in ('', 'None')
    #silent $words.append('--method=' + str($advanced.method))
#end if
#if str($advanced.bootstraps) not in ('', 'None')
    #silent $words.append('--bootstraps=' + str($advanced.bootstraps))
#end if
#if str($advanced.genome_size) not in ('', 'None')
    #silent $words.append('--genome-size=' + str($advanced.genome_size))
#end if
#if str($advanced.read_length) not in ('', 'None')
    #silent $words.append('--read-length=' + str($advanced.read_length))
#end if
#silent $words.extend(str($advanced.keep_duplicates).split())
#if str($advanced.amplicons) not in ('', 'None')
    #silent $words.append('--amplicons=' + str($advanced.amplicons))
#end if
#if str($advanced.confidence) not in ('', 'None')
    #silent $words.append('--confidence=' + str($advanced.confidence))
#end if
#if str($advanced.greatest_order) not in ('', 'None')
    #silent $words.append('--greatest-order=' + str($advanced.greatest_order))
#end if
#set $flag = '--exclude='
#set $datasets = [$advanced.exclude] if $advanced.exclude else []
@LINK_DATASETS@
#if str($advanced.min_mapq) not in ('', 'None')
    #silent $words.append('--min-mapq=' + str($advanced.min_mapq))
#end if
#if str($advanced.seed) not in ('', 'None')
    #silent $words.append('--seed=' + str($advanced.seed))
#end if
@PYTHON@ -m seqsure_tools.coverage_plan @ARGUMENTS@
    </token>
    <xml name="coverage_plan_inputs">
        <param name="pilots" type="data" format="bam,unsorted.bam,qname_sorted.bam,cram,sam,tabular,tsv,csv,txt,xlsx,tabular.gz,bed,interval" optional="true" multiple="true" label="Pilot runs" help="One file for each library: alignments (BAM, CRAM, SAM or BED) with their duplicates and unmapped reads, a list of counts, or a histogram from coverage-histogram, preseq, Picard, samtools stats, bedtools genomecov or Jellyfish." />
        <yield />
        <param argument="--min-depth" type="integer" value="10" optional="false" label="Least depth" help="A position is covered once it has this many reads.">
            <validator min="1" max="100000" type="in_range" />
        </param>
        <param argument="--fraction" type="float" value="0.9" optional="false" min="1e-06" max="1.0" label="Share to cover" help="Of the genome or the targets; 0.9 is 90%." />
        <param argument="--mean-depth" type="float" value="" optional="true" label="Mean depth instead" help="Aim for this mean depth, and not for a share.">
            <validator min="0.0001" max="10000000.0" type="in_range" />
        </param>
        <param argument="--molecules" type="text" value="" optional="true" label="Molecules instead" help="Aim for this many distinct molecules, such as 20M.">
            <expand macro="numbers" />
        </param>
        <param argument="--samples" type="data" format="tabular,tsv,csv,txt,xlsx,tabular.gz" optional="true" label="Plate sheet" help="A row for each library: sample, and any of file, regions, min_depth, fraction, mean_depth, molecules, sequenced_reads, genome_size and read_length." />
        <param argument="--price-per-gb" type="text" value="" optional="true" label="Price of a gigabase" help="In any currency.">
            <expand macro="numbers" />
        </param>
        <param argument="--sequenced-reads" type="text" value="" optional="true" label="Reads that were sequenced" help="Counting both reads of a pair. Give it if the file lacks its duplicates or its unmapped reads.">
            <expand macro="numbers" />
        </param>
        <expand macro="optional_reference" label="Reference genome" help="The FASTA file that the reads were aligned to." />
        <param argument="--regions" type="data" format="bed,interval" optional="true" label="Target regions" help="Look only at these, such as an exome's or a panel's BED." />
        <section name="advanced" title="Advanced options" expanded="false">
            <param argument="--price-per-lane" type="text" value="" optional="true" label="Price of a lane" help="Instead of the price of a gigabase.">
                <expand macro="numbers" />
            </param>
            <param argument="--lane-size" type="text" value="400000000" optional="false" label="Size of a lane" help="In read pairs, or in single reads.">
                <expand macro="numbers" />
            </param>
            <param argument="--budget" type="text" value="" optional="true" label="Budget for new samples" help="To split between their number and their depth: money if a price is given, otherwise read pairs.">
                <expand macro="numbers" />
            </param>
            <param argument="--sample-cost" type="float" value="0" optional="false" min="0.0" label="Cost of a library" help="What each new sample takes from the budget before any read." />
            <param argument="--efficiency" type="float" value="0.05" optional="false" min="0.0001" max="1.0" label="Least efficiency" help="Reads stop paying once they gain less than this share of what they would with no waste." />
            <param argument="--method" type="select" optional="false" label="Estimator" help="auto is the most accurate; pade is the paper's and preseqR's.">
                <option value="auto" selected="true">auto</option>
                <option value="pade" selected="false">pade</option>
                <option value="ztp" selected="false">ztp</option>
                <option value="ztnb" selected="false">ztnb</option>
                <option value="logseries" selected="false">logseries</option>
                <option value="bbc" selected="false">bbc</option>
                <option value="chao-shen" selected="false">chao-shen</option>
            </param>
            <param argument="--bootstraps" type="integer" value="100" optional="false" label="Bootstraps" help="Refits from which intervals are made; 0 for none.">
                <validator min="0" max="2000" type="in_range" />
            </param>
            <param argument="--genome-size" type="text" value="" optional="true" label="Genome size" help="In bases, such as 3.1G. A histogram of depths needs it; for alignments it replaces the header's.">
                <expand macro="numbers" />
            </param>
            <param argument="--read-length" type="float" value="" optional="true" label="Read length" help="Turns the bases of a histogram of depths into reads.">
                <validator min="1.0" max="10000000.0" type="in_range" />
            </param>
            <param argument="--keep-duplicates" type="boolean" truevalue="--keep-duplicates" falsevalue="" checked="false" label="Count every copy of a molecule" help="Otherwise coverage is what remains once duplicates are removed." />
            <param argument="--amplicons" type="select" optional="false" label="Are the reads amplicons?" help="Amplicons share their ends by design, so none is taken for a duplicate.">
                <option value="auto" selected="true">auto</option>
                <option value="yes" selected="false">yes</option>
                <option value="no" selected="false">no</option>
            </param>
            <param argument="--confidence" type="float" value="0.95" optional="false" min="0.5" max="0.999" label="Confidence level" help="How often an interval should hold the truth." />
            <param argument="--greatest-order" type="integer" value="10" optional="false" min="1" max="50" label="Padé's greatest order" help="Used by the pade method; half of preseqR's mt." />
            <param argument="--exclude" type="data" format="bed,interval" optional="true" label="Regions to leave out" help="A BED file, such as a blacklist." />
            <param argument="--min-mapq" type="integer" value="20" optional="false" label="Least mapping quality" help="Alignments of lower mapping quality are left out.">
                <validator min="0" max="255" type="in_range" />
            </param>
            <param argument="--seed" type="integer" value="1" optional="false" label="Random seed" help="The same seed gives the same tables.">
                <validator min="0" max="4294967295" type="in_range" />
            </param>
        </section>
    </xml>
    <token name="@COVERAGE_PREDICT_COMMAND@">
@START@
#set $flag = ''
#set $datasets = $pilots if $pilots else []
@LINK_DATASETS@
#if str($min_depth) not in ('', 'None')
    #silent $words.append('--min-depth=' + str($min_depth))
#end if
#if str($fold) not in ('', 'None')
    #silent $words.append('--fold=' + str($fold))
#end if
#if str($sequenced_reads) not in ('', 'None')
    #silent $words.append('--sequenced-reads=' + str($sequenced_reads))
#end if
#set $flag = '--reference='
#set $choice = $reference
@LINK_REFERENCE@
#set $flag = '--regions='
#set $datasets = [$regions] if $regions else []
@LINK_DATASETS@
#if str($advanced.total_reads) not in ('', 'None')
    #silent $words.append('--total-reads=' + str($advanced.total_reads))
#end if
#if str($advanced.method) not in ('', 'None')
    #silent $words.append('--method=' + str($advanced.method))
#end if
#if str($advanced.bootstraps) not in ('', 'None')
    #silent $words.append('--bootstraps=' + str($advanced.bootstraps))
#end if
#if str($advanced.genome_size) not in ('', 'None')
    #silent $words.append('--genome-size=' + str($advanced.genome_size))
#end if
#if str($advanced.read_length) not in ('', 'None')
    #silent $words.append('--read-length=' + str($advanced.read_length))
#end if
#silent $words.extend(str($advanced.keep_duplicates).split())
#if str($advanced.amplicons) not in ('', 'None')
    #silent $words.append('--amplicons=' + str($advanced.amplicons))
#end if
#if str($advanced.confidence) not in ('', 'None')
    #silent $words.append('--confidence=' + str($advanced.confidence))
#end if
#if str($advanced.greatest_order) not in ('', 'None')
    #silent $words.append('--greatest-order=' + str($advanced.greatest_order))
#end if
#set $flag = '--exclude='
#set $datasets = [$advanced.exclude] if $advanced.exclude else []
@LINK_DATASETS@
#if str($advanced.min_mapq) not in ('', 'None')
    #silent $words.append('--min-mapq=' + str($advanced.min_mapq))
#end if
#if str($advanced.seed) not in ('', 'None')
    #silent $words.append('--seed=' + str($advanced.seed))
#end if
@PYTHON@ -m seqsure_tools.coverage_predict @ARGUMENTS@
    </token>
    <xml name="coverage_predict_inputs">
        <param name="pilots" type="data" format="bam,unsorted.bam,qname_sorted.bam,cram,sam,tabular,tsv,csv,txt,xlsx,tabular.gz,bed,interval" optional="false" multiple="true" label="Pilot runs" help="One file for each library: alignments (BAM, CRAM, SAM or BED) with their duplicates and unmapped reads, a list of counts, or a histogram from coverage-histogram, preseq, Picard, samtools stats, bedtools genomecov or Jellyfish." />
        <yield />
        <param argument="--min-depth" type="text" value="1,5,10,20" optional="false" label="Least depths" help="A position is covered once it has this many reads.">
            <expand macro="numbers" />
        </param>
        <param argument="--fold" type="text" value="0.25,0.5,1,2,5,10,20,50,100" optional="false" label="Multiples of the pilot" help="The amounts of sequencing, in all, to predict for.">
            <expand macro="numbers" />
        </param>
        <param argument="--sequenced-reads" type="text" value="" optional="true" label="Reads that were sequenced" help="Counting both reads of a pair. Give it if the file lacks its duplicates or its unmapped reads.">
            <expand macro="numbers" />
        </param>
        <expand macro="optional_reference" label="Reference genome" help="The FASTA file that the reads were aligned to." />
        <param argument="--regions" type="data" format="bed,interval" optional="true" label="Target regions" help="Look only at these, such as an exome's or a panel's BED." />
        <section name="advanced" title="Advanced options" expanded="false">
            <param argument="--total-reads" type="text" value="" optional="true" label="Reads in all" help="Instead of multiples: such as 100M,400M, counting both reads of a pair.">
                <expand macro="numbers" />
            </param>
            <param argument="--method" type="select" optional="false" label="Estimator" help="auto is the most accurate; pade is the paper's and preseqR's.">
                <option value="auto" selected="true">auto</option>
                <option value="pade" selected="false">pade</option>
                <option value="ztp" selected="false">ztp</option>
                <option value="ztnb" selected="false">ztnb</option>
                <option value="logseries" selected="false">logseries</option>
                <option value="bbc" selected="false">bbc</option>
                <option value="chao-shen" selected="false">chao-shen</option>
            </param>
            <param argument="--bootstraps" type="integer" value="100" optional="false" label="Bootstraps" help="Refits from which intervals are made; 0 for none.">
                <validator min="0" max="2000" type="in_range" />
            </param>
            <param argument="--genome-size" type="text" value="" optional="true" label="Genome size" help="In bases, such as 3.1G. A histogram of depths needs it; for alignments it replaces the header's.">
                <expand macro="numbers" />
            </param>
            <param argument="--read-length" type="float" value="" optional="true" label="Read length" help="Turns the bases of a histogram of depths into reads.">
                <validator min="1.0" max="10000000.0" type="in_range" />
            </param>
            <param argument="--keep-duplicates" type="boolean" truevalue="--keep-duplicates" falsevalue="" checked="false" label="Count every copy of a molecule" help="Otherwise coverage is what remains once duplicates are removed." />
            <param argument="--amplicons" type="select" optional="false" label="Are the reads amplicons?" help="Amplicons share their ends by design, so none is taken for a duplicate.">
                <option value="auto" selected="true">auto</option>
                <option value="yes" selected="false">yes</option>
                <option value="no" selected="false">no</option>
            </param>
            <param argument="--confidence" type="float" value="0.95" optional="false" min="0.5" max="0.999" label="Confidence level" help="How often an interval should hold the truth." />
            <param argument="--greatest-order" type="integer" value="10" optional="false" min="1" max="50" label="Padé's greatest order" help="Used by the pade method; half of preseqR's mt." />
            <param argument="--exclude" type="data" format="bed,interval" optional="true" label="Regions to leave out" help="A BED file, such as a blacklist." />
            <param argument="--min-mapq" type="integer" value="20" optional="false" label="Least mapping quality" help="Alignments of lower mapping quality are left out.">
                <validator min="0" max="255" type="in_range" />
            </param>
            <param argument="--seed" type="integer" value="1" optional="false" label="Random seed" help="The same seed gives the same tables.">
                <validator min="0" max="4294967295" type="in_range" />
            </param>
        </section>
    </xml>
    <token name="@COVERAGE_VALIDATE_COMMAND@">
@START@
#set $flag = ''
#set $datasets = $libraries if $libraries else []
@LINK_DATASETS@
#if str($model) not in ('', 'None')
    #silent $words.append('--model=' + str($model))
#end if
#if str($pilot_size) not in ('', 'None')
    #silent $words.append('--pilot-size=' + str($pilot_size))
#end if
#if str($replicates) not in ('', 'None')
    #silent $words.append('--replicates=' + str($replicates))
#end if
#set $flag = '--reference='
#set $choice = $reference
@LINK_REFERENCE@
#set $flag = '--regions='
#set $datasets = [$regions] if $regions else []
@LINK_DATASETS@
#if str($advanced.methods) not in ('', 'None')
    #silent $words.append('--methods=' + str($advanced.methods))
#end if
#if str($advanced.max_depth) not in ('', 'None')
    #silent $words.append('--max-depth=' + str($advanced.max_depth))
#end if
#if str($advanced.items) not in ('', 'None')
    #silent $words.append('--items=' + str($advanced.items))
#end if
#if str($advanced.bootstraps) not in ('', 'None')
    #silent $words.append('--bootstraps=' + str($advanced.bootstraps))
#end if
#if str($advanced.genome_size) not in ('', 'None')
    #silent $words.append('--genome-size=' + str($advanced.genome_size))
#end if
#if str($advanced.read_length) not in ('', 'None')
    #silent $words.append('--read-length=' + str($advanced.read_length))
#end if
#silent $words.extend(str($advanced.keep_duplicates).split())
#if str($advanced.amplicons) not in ('', 'None')
    #silent $words.append('--amplicons=' + str($advanced.amplicons))
#end if
#if str($advanced.confidence) not in ('', 'None')
    #silent $words.append('--confidence=' + str($advanced.confidence))
#end if
#if str($advanced.greatest_order) not in ('', 'None')
    #silent $words.append('--greatest-order=' + str($advanced.greatest_order))
#end if
#set $flag = '--exclude='
#set $datasets = [$advanced.exclude] if $advanced.exclude else []
@LINK_DATASETS@
#if str($advanced.min_mapq) not in ('', 'None')
    #silent $words.append('--min-mapq=' + str($advanced.min_mapq))
#end if
#if str($advanced.seed) not in ('', 'None')
    #silent $words.append('--seed=' + str($advanced.seed))
#end if
@PYTHON@ -m seqsure_tools.coverage_validate @ARGUMENTS@
    </token>
    <xml name="coverage_validate_inputs">
        <param name="libraries" type="data" format="bam,unsorted.bam,qname_sorted.bam,cram,sam,tabular,tsv,csv,txt,xlsx,tabular.gz,bed,interval" optional="true" multiple="true" label="Deeply sequenced libraries" help="Alignments or histograms, to be thinned into pilots." />
        <yield />
        <param argument="--model" type="select" optional="true" multiple="true" label="Models instead" help="The paper's: equal rates (p), gamma (nb1, nb2), log-normal (ln) and Zipf (z, zm).">
            <option value="p" selected="false">p</option>
            <option value="nb1" selected="false">nb1</option>
            <option value="nb2" selected="false">nb2</option>
            <option value="ln" selected="false">ln</option>
            <option value="z" selected="false">z</option>
            <option value="zm" selected="false">zm</option>
        </param>
        <param argument="--pilot-size" type="text" value="" optional="true" label="Pilot sizes" help="Shares of the library (by default 0.02), or a model's mean sightings of an item (by default 1).">
            <expand macro="numbers" />
        </param>
        <param argument="--replicates" type="integer" value="5" optional="false" label="Replicates" help="Pilots drawn of each size.">
            <validator min="1" max="1000" type="in_range" />
        </param>
        <expand macro="optional_reference" label="Reference genome" help="The FASTA file that the reads were aligned to." />
        <param argument="--regions" type="data" format="bed,interval" optional="true" label="Target regions" help="Look only at these, such as an exome's or a panel's BED." />
        <section name="advanced" title="Advanced options" expanded="false">
            <param argument="--methods" type="select" optional="false" multiple="true" label="Estimators" help="Those to compare.">
                <option value="auto" selected="true">auto</option>
                <option value="pade" selected="true">pade</option>
                <option value="ztp" selected="true">ztp</option>
                <option value="ztnb" selected="true">ztnb</option>
                <option value="logseries" selected="true">logseries</option>
                <option value="bbc" selected="true">bbc</option>
                <option value="chao-shen" selected="true">chao-shen</option>
            </param>
            <param argument="--max-depth" type="integer" value="" optional="true" label="Greatest depth" help="Depths from 1 to this are scored: by default 20, or 100 for a model.">
                <validator min="1" max="200" type="in_range" />
            </param>
            <param argument="--items" type="integer" value="1000000" optional="false" label="Items in a model" help="The paper has a million.">
                <validator min="1000" max="20000000" type="in_range" />
            </param>
            <param argument="--bootstraps" type="integer" value="0" optional="false" label="Bootstraps" help="With 100 or so, the intervals are tested too.">
                <validator min="0" max="2000" type="in_range" />
            </param>
            <param argument="--genome-size" type="text" value="" optional="true" label="Genome size" help="In bases, such as 3.1G. A histogram of depths needs it; for alignments it replaces the header's.">
                <expand macro="numbers" />
            </param>
            <param argument="--read-length" type="float" value="" optional="true" label="Read length" help="Turns the bases of a histogram of depths into reads.">
                <validator min="1.0" max="10000000.0" type="in_range" />
            </param>
            <param argument="--keep-duplicates" type="boolean" truevalue="--keep-duplicates" falsevalue="" checked="false" label="Count every copy of a molecule" help="Otherwise coverage is what remains once duplicates are removed." />
            <param argument="--amplicons" type="select" optional="false" label="Are the reads amplicons?" help="Amplicons share their ends by design, so none is taken for a duplicate.">
                <option value="auto" selected="true">auto</option>
                <option value="yes" selected="false">yes</option>
                <option value="no" selected="false">no</option>
            </param>
            <param argument="--confidence" type="float" value="0.95" optional="false" min="0.5" max="0.999" label="Confidence level" help="How often an interval should hold the truth." />
            <param argument="--greatest-order" type="integer" value="10" optional="false" min="1" max="50" label="Padé's greatest order" help="Used by the pade method; half of preseqR's mt." />
            <param argument="--exclude" type="data" format="bed,interval" optional="true" label="Regions to leave out" help="A BED file, such as a blacklist." />
            <param argument="--min-mapq" type="integer" value="20" optional="false" label="Least mapping quality" help="Alignments of lower mapping quality are left out.">
                <validator min="0" max="255" type="in_range" />
            </param>
            <param argument="--seed" type="integer" value="1" optional="false" label="Random seed" help="The same seed gives the same tables.">
                <validator min="0" max="4294967295" type="in_range" />
            </param>
        </section>
    </xml>
    <token name="@LIBRARY_COMPLEXITY_COMMAND@">
@START@
#set $flag = ''
#set $datasets = $pilots if $pilots else []
@LINK_DATASETS@
#if str($fold) not in ('', 'None')
    #silent $words.append('--fold=' + str($fold))
#end if
#if str($sequenced_reads) not in ('', 'None')
    #silent $words.append('--sequenced-reads=' + str($sequenced_reads))
#end if
#set $flag = '--reference='
#set $choice = $reference
@LINK_REFERENCE@
#set $flag = '--regions='
#set $datasets = [$regions] if $regions else []
@LINK_DATASETS@
#if str($advanced.total_reads) not in ('', 'None')
    #silent $words.append('--total-reads=' + str($advanced.total_reads))
#end if
#if str($advanced.min_count) not in ('', 'None')
    #silent $words.append('--min-count=' + str($advanced.min_count))
#end if
#if str($advanced.kmer) not in ('', 'None')
    #silent $words.append('--kmer=' + str($advanced.kmer))
#end if
#if str($advanced.extrapolate) not in ('', 'None')
    #silent $words.append('--extrapolate=' + str($advanced.extrapolate))
#end if
#if str($advanced.step) not in ('', 'None')
    #silent $words.append('--step=' + str($advanced.step))
#end if
#if str($advanced.method) not in ('', 'None')
    #silent $words.append('--method=' + str($advanced.method))
#end if
#if str($advanced.bootstraps) not in ('', 'None')
    #silent $words.append('--bootstraps=' + str($advanced.bootstraps))
#end if
#if str($advanced.genome_size) not in ('', 'None')
    #silent $words.append('--genome-size=' + str($advanced.genome_size))
#end if
#if str($advanced.read_length) not in ('', 'None')
    #silent $words.append('--read-length=' + str($advanced.read_length))
#end if
#silent $words.extend(str($advanced.keep_duplicates).split())
#if str($advanced.amplicons) not in ('', 'None')
    #silent $words.append('--amplicons=' + str($advanced.amplicons))
#end if
#if str($advanced.confidence) not in ('', 'None')
    #silent $words.append('--confidence=' + str($advanced.confidence))
#end if
#if str($advanced.greatest_order) not in ('', 'None')
    #silent $words.append('--greatest-order=' + str($advanced.greatest_order))
#end if
#set $flag = '--exclude='
#set $datasets = [$advanced.exclude] if $advanced.exclude else []
@LINK_DATASETS@
#if str($advanced.min_mapq) not in ('', 'None')
    #silent $words.append('--min-mapq=' + str($advanced.min_mapq))
#end if
#if str($advanced.seed) not in ('', 'None')
    #silent $words.append('--seed=' + str($advanced.seed))
#end if
@PYTHON@ -m seqsure_tools.library_complexity @ARGUMENTS@
    </token>
    <xml name="library_complexity_inputs">
        <param name="pilots" type="data" format="bam,unsorted.bam,qname_sorted.bam,cram,sam,tabular,tsv,csv,txt,xlsx,tabular.gz,bed,interval" optional="false" multiple="true" label="Pilot runs" help="One file for each library: alignments (BAM, CRAM, SAM or BED) with their duplicates and unmapped reads, a list of counts, or a histogram from coverage-histogram, preseq, Picard, samtools stats, bedtools genomecov or Jellyfish." />
        <yield />
        <param argument="--fold" type="text" value="0.25,0.5,1,2,5,10,20,50,100" optional="false" label="Multiples of the pilot" help="The amounts of sequencing, in all, to predict for.">
            <expand macro="numbers" />
        </param>
        <param argument="--sequenced-reads" type="text" value="" optional="true" label="Reads that were sequenced" help="Counting both reads of a pair. Give it if the file lacks its duplicates or its unmapped reads.">
            <expand macro="numbers" />
        </param>
        <expand macro="optional_reference" label="Reference genome" help="The FASTA file that the reads were aligned to." />
        <param argument="--regions" type="data" format="bed,interval" optional="true" label="Target regions" help="Look only at these, such as an exome's or a panel's BED." />
        <section name="advanced" title="Advanced options" expanded="false">
            <param argument="--total-reads" type="text" value="" optional="true" label="Reads in all" help="Instead of multiples: such as 100M,400M, counting both reads of a pair.">
                <expand macro="numbers" />
            </param>
            <param argument="--min-count" type="text" value="1" optional="false" label="Least copies" help="A molecule or k-mer counts once it is read this often.">
                <expand macro="numbers" />
            </param>
            <param argument="--kmer" type="integer" value="" optional="true" label="k-mer length" help="For a histogram of k-mers; give the read length too.">
                <validator min="1" type="in_range" />
            </param>
            <param argument="--extrapolate" type="float" value="" optional="true" label="Reach of preseq's files" help="In mapped reads or pairs; by default 100 times the pilot.">
                <validator min="1.0" type="in_range" />
            </param>
            <param argument="--step" type="float" value="" optional="true" label="Step of preseq's files" help="In mapped reads or pairs; by default a round number.">
                <validator min="1.0" type="in_range" />
            </param>
            <param argument="--method" type="select" optional="false" label="Estimator" help="auto is the most accurate; pade is the paper's and preseqR's.">
                <option value="auto" selected="true">auto</option>
                <option value="pade" selected="false">pade</option>
                <option value="ztp" selected="false">ztp</option>
                <option value="ztnb" selected="false">ztnb</option>
                <option value="logseries" selected="false">logseries</option>
                <option value="bbc" selected="false">bbc</option>
                <option value="chao-shen" selected="false">chao-shen</option>
            </param>
            <param argument="--bootstraps" type="integer" value="100" optional="false" label="Bootstraps" help="Refits from which intervals are made; 0 for none.">
                <validator min="0" max="2000" type="in_range" />
            </param>
            <param argument="--genome-size" type="text" value="" optional="true" label="Genome size" help="In bases, such as 3.1G. A histogram of depths needs it; for alignments it replaces the header's.">
                <expand macro="numbers" />
            </param>
            <param argument="--read-length" type="float" value="" optional="true" label="Read length" help="Turns the bases of a histogram of depths into reads.">
                <validator min="1.0" max="10000000.0" type="in_range" />
            </param>
            <param argument="--keep-duplicates" type="boolean" truevalue="--keep-duplicates" falsevalue="" checked="false" label="Count every copy of a molecule" help="Otherwise coverage is what remains once duplicates are removed." />
            <param argument="--amplicons" type="select" optional="false" label="Are the reads amplicons?" help="Amplicons share their ends by design, so none is taken for a duplicate.">
                <option value="auto" selected="true">auto</option>
                <option value="yes" selected="false">yes</option>
                <option value="no" selected="false">no</option>
            </param>
            <param argument="--confidence" type="float" value="0.95" optional="false" min="0.5" max="0.999" label="Confidence level" help="How often an interval should hold the truth." />
            <param argument="--greatest-order" type="integer" value="10" optional="false" min="1" max="50" label="Padé's greatest order" help="Used by the pade method; half of preseqR's mt." />
            <param argument="--exclude" type="data" format="bed,interval" optional="true" label="Regions to leave out" help="A BED file, such as a blacklist." />
            <param argument="--min-mapq" type="integer" value="20" optional="false" label="Least mapping quality" help="Alignments of lower mapping quality are left out.">
                <validator min="0" max="255" type="in_range" />
            </param>
            <param argument="--seed" type="integer" value="1" optional="false" label="Random seed" help="The same seed gives the same tables.">
                <validator min="0" max="4294967295" type="in_range" />
            </param>
        </section>
    </xml>
    <token name="@POOL_ASSOCIATION_COMMAND@">
@START@
#set $flag = ''
#set $datasets = [$frequencies] if $frequencies else []
@LINK_DATASETS@
#set $flag = '--samples='
#set $datasets = [$samples] if $samples else []
@LINK_DATASETS@
#if str($cases) not in ('', 'None')
    #silent $words.append('--cases=' + str($cases))
#end if
#if str($controls) not in ('', 'None')
    #silent $words.append('--controls=' + str($controls))
#end if
#if str($test) not in ('', 'None')
    #silent $words.append('--test=' + str($test))
#end if
#if str($pool_size) not in ('', 'None')
    #silent $words.append('--pool-size=' + str($pool_size))
#end if
#if str($advanced.trait) not in ('', 'None')
    #silent $words.append('--trait=' + str($advanced.trait))
#end if
#if str($advanced.covariates) not in ('', 'None')
    #silent $words.append('--covariates=' + str($advanced.covariates))
#end if
#if str($advanced.ne) not in ('', 'None')
    #silent $words.append('--ne=' + str($advanced.ne))
#end if
#if str($advanced.fdr) not in ('', 'None')
    #silent $words.append('--fdr=' + str($advanced.fdr))
#end if
#if str($advanced.window) not in ('', 'None')
    #silent $words.append('--window=' + str($advanced.window))
#end if
#if str($advanced.min_count) not in ('', 'None')
    #silent $words.append('--min-count=' + str($advanced.min_count))
#end if
#if str($advanced.min_frequency) not in ('', 'None')
    #silent $words.append('--min-frequency=' + str($advanced.min_frequency))
#end if
#if str($advanced.min_depth) not in ('', 'None')
    #silent $words.append('--min-depth=' + str($advanced.min_depth))
#end if
#if str($advanced.max_depth) not in ('', 'None')
    #silent $words.append('--max-depth=' + str($advanced.max_depth))
#end if
#silent $words.extend(str($advanced.keep_marked).split())
#if str($advanced.pool_names) not in ('', 'None')
    #silent $words.append('--pool-names=' + str($advanced.pool_names))
#end if
#if str($advanced.phred) not in ('', 'None')
    #silent $words.append('--phred=' + str($advanced.phred))
#end if
#if str($advanced.ploidy) not in ('', 'None')
    #silent $words.append('--ploidy=' + str($advanced.ploidy))
#end if
#if str($advanced.min_base_quality) not in ('', 'None')
    #silent $words.append('--min-base-quality=' + str($advanced.min_base_quality))
#end if
@PYTHON@ -m seqsure_tools.pool_association @ARGUMENTS@
    </token>
    <xml name="pool_association_inputs">
        <param name="frequencies" type="data" format="vcf,vcf_bgzip,bcf,tabular,tsv,csv,txt,xlsx,tabular.gz,pileup" optional="false" label="Allele counts" help="frequencies.vcf.gz from pool-frequency, any VCF with allele depths, or a sync or mpileup file." />
        <yield />
        <param argument="--samples" type="data" format="tabular,tsv,csv,txt,xlsx,tabular.gz" optional="true" label="Sample sheet" help="A table with the columns pool, size and group, and perhaps replicate, generation and covariates." />
        <param argument="--cases" type="text" value="" optional="true" label="Case pools" help="In place of a sheet's groups: the pools' names, or their numbers if they have none.">
            <expand macro="any_text" />
        </param>
        <param argument="--controls" type="text" value="" optional="true" label="Control pools" help="By default all the other pools. Effects are cases minus controls.">
            <expand macro="any_text" />
        </param>
        <param argument="--test" type="select" optional="false" label="Test" help="two-stage allows for pool size and depth; t follows Chen 2012; cmh is for paired replicates.">
            <option value="two-stage" selected="true">two-stage</option>
            <option value="t" selected="false">t</option>
            <option value="cmh" selected="false">cmh</option>
        </param>
        <param argument="--pool-size" type="text" value="" optional="true" label="Individuals in a pool" help="One number for all pools, or one for each in order. A sample sheet's sizes come first.">
            <expand macro="numbers" />
        </param>
        <section name="advanced" title="Advanced options" expanded="false">
            <param argument="--trait" type="text" value="" optional="true" label="Quantitative trait" help="A numeric column of the sheet, to test in place of groups.">
                <expand macro="any_text" />
            </param>
            <param argument="--covariates" type="text" value="" optional="true" label="Covariates" help="Columns of the sheet to allow for, or none. By default all its extra columns.">
                <expand macro="any_text" />
            </param>
            <param argument="--ne" type="float" value="" optional="true" label="Effective population size" help="For drift, when the sheet gives generations. By default it is estimated from the sites.">
                <validator min="2.0" type="in_range" />
            </param>
            <param argument="--fdr" type="float" value="0.05" optional="false" min="1e-09" max="0.5" label="False discovery rate" help="The q-value up to which an allele is called significant." />
            <param argument="--window" type="text" value="10000" optional="false" label="FST window" help="In bases.">
                <expand macro="numbers" />
            </param>
            <param argument="--min-count" type="integer" value="3" optional="false" min="0" label="Least reads of an allele" help="Of the rarer allele, over all pools." />
            <param argument="--min-frequency" type="float" value="" optional="true" label="Least allele frequency" help="Of the rarer allele, over all pools. By default 0.01 for sync and mpileup files, and 0 for a VCF.">
                <validator min="0.0" max="0.5" type="in_range" />
            </param>
            <param argument="--min-depth" type="integer" value="1" optional="false" min="1" label="Least depth" help="A shallower pool is missing at that site." />
            <param argument="--max-depth" type="integer" value="" optional="true" label="Greatest depth" help="A deeper pool is missing at that site, as in a collapsed repeat.">
                <validator min="1" type="in_range" />
            </param>
            <param argument="--keep-marked" type="boolean" truevalue="--keep-marked" falsevalue="" checked="false" label="Test marked sites" help="Also those whose FILTER is not PASS, such as beside an indel." />
            <param argument="--pool-names" type="text" value="" optional="true" label="Pool names" help="In the file's order, for a sync or mpileup file that has none.">
                <expand macro="any_text" />
            </param>
            <param argument="--phred" type="select" optional="false" label="Quality encoding" help="Of an mpileup file: Phred+33, or the Phred+64 of old Illumina reads.">
                <option value="auto" selected="true">auto</option>
                <option value="33" selected="false">33</option>
                <option value="64" selected="false">64</option>
            </param>
            <param argument="--ploidy" type="integer" value="2" optional="false" min="1" max="16" label="Ploidy" help="Chromosome copies in one individual: 1 for bacteria." />
            <param argument="--min-base-quality" type="integer" value="13" optional="false" min="1" max="93" label="Least base quality" help="Poorer bases are not counted." />
        </section>
    </xml>
    <token name="@POOL_BIAS_COMMAND@">
@START@
#set $flag = ''
#set $datasets = $alignments if $alignments else []
@LINK_DATASETS@
#set $flag = '--genotypes='
#set $datasets = [$genotypes] if $genotypes else []
@LINK_DATASETS@
#set $flag = '--members='
#set $datasets = [$members] if $members else []
@LINK_DATASETS@
#set $flag = '--reference='
#set $choice = $reference
@LINK_REFERENCE@
#set $flag = '--samples='
#set $datasets = [$samples] if $samples else []
@LINK_DATASETS@
#if str($pool_size) not in ('', 'None')
    #silent $words.append('--pool-size=' + str($pool_size))
#end if
#set $flag = '--regions='
#set $datasets = [$regions] if $regions else []
@LINK_DATASETS@
#if str($advanced.pool_names) not in ('', 'None')
    #silent $words.append('--pool-names=' + str($advanced.pool_names))
#end if
#if str($advanced.barcodes) not in ('', 'None')
    #silent $words.append('--barcodes=' + str($advanced.barcodes))
#end if
#if str($advanced.templates) not in ('', 'None')
    #silent $words.append('--templates=' + str($advanced.templates))
#end if
#if str($advanced.min_mapq) not in ('', 'None')
    #silent $words.append('--min-mapq=' + str($advanced.min_mapq))
#end if
#silent $words.extend(str($advanced.improper_pairs).split())
#if str($advanced.fdr) not in ('', 'None')
    #silent $words.append('--fdr=' + str($advanced.fdr))
#end if
#if str($advanced.ploidy) not in ('', 'None')
    #silent $words.append('--ploidy=' + str($advanced.ploidy))
#end if
#if str($advanced.min_base_quality) not in ('', 'None')
    #silent $words.append('--min-base-quality=' + str($advanced.min_base_quality))
#end if
#set $flag = '--exclude='
#set $datasets = [$advanced.exclude] if $advanced.exclude else []
@LINK_DATASETS@
@PYTHON@ -m seqsure_tools.pool_bias @ARGUMENTS@
    </token>
    <xml name="pool_bias_inputs">
        <param name="alignments" type="data" format="bam,unsorted.bam,qname_sorted.bam,cram,sam" optional="false" multiple="true" label="Aligned reads" help="BAM, CRAM or SAM files, by default one for each pool, with their duplicates still in them." />
        <yield />
        <param argument="--genotypes" type="data" format="vcf,vcf_bgzip,bcf" optional="true" label="Known genotypes" help="A VCF of the same individuals, such as from an array. Without it, reference bias needs barcodes." />
        <param argument="--members" type="data" format="tabular,tsv,csv,txt,xlsx,tabular.gz" optional="true" label="Members of each pool" help="With genotypes but no barcodes: a table with the columns pool and individual." />
        <expand macro="required_reference" label="Reference genome" help="The FASTA file that the reads were aligned to." />
        <param argument="--samples" type="data" format="tabular,tsv,csv,txt,xlsx,tabular.gz" optional="true" label="Sample sheet" help="A table with the columns pool and size, and file where a pool is not named after its one file." />
        <param argument="--pool-size" type="text" value="" optional="true" label="Individuals in a pool" help="One number for all pools, or one for each in order. A sample sheet's sizes come first.">
            <expand macro="numbers" />
        </param>
        <param argument="--regions" type="data" format="bed,interval" optional="true" label="Target regions" help="Look only at these, such as an exome's or a panel's BED." />
        <section name="advanced" title="Advanced options" expanded="false">
            <param argument="--pool-names" type="text" value="" optional="true" label="Pool of each file" help="Without a sheet: files that are given one name form one pool.">
                <expand macro="any_text" />
            </param>
            <param argument="--barcodes" type="select" optional="false" label="Barcodes" help="Whether to tell individuals apart by their read groups' SM; auto does if one file has several.">
                <option value="auto" selected="true">auto</option>
                <option value="use" selected="false">use</option>
                <option value="ignore" selected="false">ignore</option>
            </param>
            <param argument="--templates" type="integer" value="" optional="true" label="Template molecules" help="For amplicons without UMIs: the genome copies in each library (300 per ng of human DNA).">
                <validator min="1" type="in_range" />
            </param>
            <param argument="--min-mapq" type="integer" value="" optional="true" label="Least mapping quality" help="Alignments of lower mapping quality are left out. By default 20, but 0 for raw counts.">
                <validator min="0" max="255" type="in_range" />
            </param>
            <param argument="--improper-pairs" type="boolean" truevalue="--improper-pairs" falsevalue="" checked="false" label="Keep improper pairs" help="Use paired reads that the aligner did not flag as a proper pair." />
            <param argument="--fdr" type="float" value="0.05" optional="false" min="1e-09" max="0.5" label="False discovery rate" help="The share of reported sites that may be nothing but sequencing errors." />
            <param argument="--ploidy" type="integer" value="2" optional="false" min="1" max="16" label="Ploidy" help="Chromosome copies in one individual: 1 for bacteria." />
            <param argument="--min-base-quality" type="integer" value="13" optional="false" min="1" max="93" label="Least base quality" help="Poorer bases are not counted." />
            <param argument="--exclude" type="data" format="bed,interval" optional="true" label="Regions to leave out" help="A BED file, such as a blacklist." />
        </section>
    </xml>
    <token name="@POOL_DESIGN_COMMAND@">
@START@
#if str($pools) not in ('', 'None')
    #silent $words.append('--pools=' + str($pools))
#end if
#if str($pool_size) not in ('', 'None')
    #silent $words.append('--pool-size=' + str($pool_size))
#end if
#if str($depth) not in ('', 'None')
    #silent $words.append('--depth=' + str($depth))
#end if
#if str($frequency) not in ('', 'None')
    #silent $words.append('--frequency=' + str($frequency))
#end if
#if str($relative_risk) not in ('', 'None')
    #silent $words.append('--relative-risk=' + str($relative_risk))
#end if
#if str($alpha) not in ('', 'None')
    #silent $words.append('--alpha=' + str($alpha))
#end if
#set $flag = '--profile='
#set $datasets = [$profile] if $profile else []
@LINK_DATASETS@
#if str($budget) not in ('', 'None')
    #silent $words.append('--budget=' + str($budget))
#end if
#if str($pool_cost) not in ('', 'None')
    #silent $words.append('--pool-cost=' + str($pool_cost))
#end if
#if str($individual_cost) not in ('', 'None')
    #silent $words.append('--individual-cost=' + str($individual_cost))
#end if
#if str($depth_cost) not in ('', 'None')
    #silent $words.append('--depth-cost=' + str($depth_cost))
#end if
#if str($advanced.max_individuals) not in ('', 'None')
    #silent $words.append('--max-individuals=' + str($advanced.max_individuals))
#end if
#if str($advanced.depth_cv) not in ('', 'None')
    #silent $words.append('--depth-cv=' + str($advanced.depth_cv))
#end if
#if str($advanced.error_rate) not in ('', 'None')
    #silent $words.append('--error-rate=' + str($advanced.error_rate))
#end if
#if str($advanced.reference_bias) not in ('', 'None')
    #silent $words.append('--reference-bias=' + str($advanced.reference_bias))
#end if
#if str($advanced.duplicate_share) not in ('', 'None')
    #silent $words.append('--duplicate-share=' + str($advanced.duplicate_share))
#end if
#if str($advanced.share_cv) not in ('', 'None')
    #silent $words.append('--share-cv=' + str($advanced.share_cv))
#end if
#if str($advanced.frequencies) not in ('', 'None')
    #silent $words.append('--frequencies=' + str($advanced.frequencies))
#end if
#if str($advanced.relative_risks) not in ('', 'None')
    #silent $words.append('--relative-risks=' + str($advanced.relative_risks))
#end if
#if str($advanced.simulations) not in ('', 'None')
    #silent $words.append('--simulations=' + str($advanced.simulations))
#end if
#if str($advanced.seed) not in ('', 'None')
    #silent $words.append('--seed=' + str($advanced.seed))
#end if
@PYTHON@ -m seqsure_tools.pool_design @ARGUMENTS@
    </token>
    <xml name="pool_design_inputs">
        <yield />
        <param argument="--pools" type="integer" value="50" optional="false" label="Pools in each group" help="Of cases, and as many of controls.">
            <validator min="1" max="2000" type="in_range" />
        </param>
        <param argument="--pool-size" type="integer" value="12" optional="false" label="Individuals in a pool" help="They are taken to be diploid.">
            <validator min="1" max="1000000" type="in_range" />
        </param>
        <param argument="--depth" type="float" value="500" optional="false" label="Depth" help="Mean reads over a site in one pool, duplicates included.">
            <validator min="1.0" max="10000000.0" type="in_range" />
        </param>
        <param argument="--frequency" type="float" value="0.3" optional="false" min="0.0001" max="0.9999" label="Allele frequency" help="In the population, of the allele that you hope to find." />
        <param argument="--relative-risk" type="float" value="1.3" optional="false" min="0.1" max="10.0" label="Relative risk" help="How much each copy of that allele multiplies the risk." />
        <param argument="--alpha" type="float" value="0.05" optional="false" min="1e-12" max="0.5" label="Significance level" help="0.05 for one site; 5e-8 is usual for a whole genome." />
        <param argument="--profile" type="data" format="json" optional="true" label="Bias profile" help="A profile.json from pool-bias. Without one, errors and biases follow Chen 2012." />
        <param argument="--budget" type="text" value="" optional="true" label="Budget" help="In any currency. If given, the pools, their size and their depth are chosen for you.">
            <expand macro="numbers" />
        </param>
        <param argument="--pool-cost" type="float" value="100" optional="false" min="0.0" label="Cost of a pool" help="For a budget: making one library." />
        <param argument="--individual-cost" type="float" value="10" optional="false" min="0.0" label="Cost of an individual" help="For a budget: collecting one, and extracting its DNA." />
        <param argument="--depth-cost" type="float" value="1" optional="false" min="1e-09" label="Cost of 1x" help="For a budget: the reads to cover one pool's targets once." />
        <section name="advanced" title="Advanced options" expanded="false">
            <param argument="--max-individuals" type="integer" value="" optional="true" label="Most individuals" help="For a budget: how many can be had in each group.">
                <validator min="2" type="in_range" />
            </param>
            <param argument="--depth-cv" type="float" value="0.5" optional="false" min="0.0" max="3.0" label="Unevenness of depth" help="Its coefficient of variation from pool to pool at a site." />
            <param argument="--error-rate" type="float" value="" optional="true" label="Sequencing errors" help="The share of wrong bases. By default the profile's, or 0.012.">
                <validator min="0.0" max="0.5" type="in_range" />
            </param>
            <param argument="--reference-bias" type="float" value="" optional="true" label="Reference bias" help="The reference allele's share of a heterozygote's reads. By default the profile's, or 0.514.">
                <validator min="0.1" max="0.9" type="in_range" />
            </param>
            <param argument="--duplicate-share" type="float" value="" optional="true" label="Duplicates" help="Their share of reads. By default the profile's, or 0.39.">
                <validator min="0.0" max="0.99" type="in_range" />
            </param>
            <param argument="--share-cv" type="float" value="" optional="true" label="Unevenness of pooling" help="The coefficient of variation of individuals' DNA. By default the profile's, or 0.22.">
                <validator min="0.0" max="3.0" type="in_range" />
            </param>
            <param argument="--frequencies" type="text" value="0.05,0.1,0.15,0.2,0.25,0.3,0.35,0.4,0.45,0.5" optional="false" label="Other frequencies" help="For power.tsv and the figure.">
                <expand macro="numbers" />
            </param>
            <param argument="--relative-risks" type="text" value="1.1,1.2,1.3,1.5,1.7" optional="false" label="Other relative risks" help="For power.tsv and the figure.">
                <expand macro="numbers" />
            </param>
            <param argument="--simulations" type="integer" value="1000" optional="false" label="Simulated studies" help="For each frequency and risk. 1,000 give power to about 3 points.">
                <validator min="20" max="100000" type="in_range" />
            </param>
            <param argument="--seed" type="integer" value="1" optional="false" label="Random seed" help="The same seed gives the same tables.">
                <validator min="0" max="4294967295" type="in_range" />
            </param>
        </section>
    </xml>
    <token name="@POOL_FREQUENCY_COMMAND@">
@START@
#set $flag = ''
#set $datasets = $alignments if $alignments else []
@LINK_DATASETS@
#if str($method) not in ('', 'None')
    #silent $words.append('--method=' + str($method))
#end if
#set $flag = '--profile='
#set $datasets = [$profile] if $profile else []
@LINK_DATASETS@
#silent $words.extend(str($sync).split())
#set $flag = '--reference='
#set $choice = $reference
@LINK_REFERENCE@
#set $flag = '--samples='
#set $datasets = [$samples] if $samples else []
@LINK_DATASETS@
#if str($pool_size) not in ('', 'None')
    #silent $words.append('--pool-size=' + str($pool_size))
#end if
#set $flag = '--regions='
#set $datasets = [$regions] if $regions else []
@LINK_DATASETS@
#set $flag = '--sites='
#set $datasets = [$advanced.sites] if $advanced.sites else []
@LINK_DATASETS@
#if str($advanced.layout) not in ('', 'None')
    #silent $words.append('--layout=' + str($advanced.layout))
#end if
#silent $words.extend(str($advanced.duplicate_correction).split())
#silent $words.extend(str($advanced.quality_correction).split())
#if str($advanced.reference_bias) not in ('', 'None')
    #silent $words.append('--reference-bias=' + str($advanced.reference_bias))
#end if
#silent $words.extend(str($advanced.site_errors).split())
#silent $words.extend(str($advanced.indels).split())
#if str($advanced.pool_names) not in ('', 'None')
    #silent $words.append('--pool-names=' + str($advanced.pool_names))
#end if
#if str($advanced.barcodes) not in ('', 'None')
    #silent $words.append('--barcodes=' + str($advanced.barcodes))
#end if
#if str($advanced.templates) not in ('', 'None')
    #silent $words.append('--templates=' + str($advanced.templates))
#end if
#if str($advanced.min_mapq) not in ('', 'None')
    #silent $words.append('--min-mapq=' + str($advanced.min_mapq))
#end if
#silent $words.extend(str($advanced.improper_pairs).split())
#if str($advanced.fdr) not in ('', 'None')
    #silent $words.append('--fdr=' + str($advanced.fdr))
#end if
#if str($advanced.ploidy) not in ('', 'None')
    #silent $words.append('--ploidy=' + str($advanced.ploidy))
#end if
#if str($advanced.min_base_quality) not in ('', 'None')
    #silent $words.append('--min-base-quality=' + str($advanced.min_base_quality))
#end if
#set $flag = '--exclude='
#set $datasets = [$advanced.exclude] if $advanced.exclude else []
@LINK_DATASETS@
#set $flag = '--shard='
#set $datasets = [$advanced.shard] if $advanced.shard else []
@LINK_DATASETS@
@PYTHON@ -m seqsure_tools.pool_frequency @ARGUMENTS@
    </token>
    <xml name="pool_frequency_inputs">
        <param name="alignments" type="data" format="bam,unsorted.bam,qname_sorted.bam,cram,sam" optional="false" multiple="true" label="Aligned reads" help="BAM, CRAM or SAM files, by default one for each pool, with their duplicates still in them." />
        <yield />
        <param argument="--method" type="select" optional="false" label="Method" help="corrected weighs duplicates and errors; psafe follows Chen 2012; raw counts as samtools does.">
            <option value="corrected" selected="true">corrected</option>
            <option value="psafe" selected="false">psafe</option>
            <option value="raw" selected="false">raw</option>
        </param>
        <param argument="--profile" type="data" format="json" optional="true" label="Bias profile" help="A profile.json from pool-bias, whose reference bias is corrected." />
        <param argument="--sync" type="boolean" truevalue="--sync" falsevalue="" checked="false" label="Write a sync file" help="Raw counts at every position, for PoPoolation2 or grenedalf." />
        <expand macro="required_reference" label="Reference genome" help="The FASTA file that the reads were aligned to." />
        <param argument="--samples" type="data" format="tabular,tsv,csv,txt,xlsx,tabular.gz" optional="true" label="Sample sheet" help="A table with the columns pool and size, and file where a pool is not named after its one file." />
        <param argument="--pool-size" type="text" value="" optional="true" label="Individuals in a pool" help="One number for all pools, or one for each in order. A sample sheet's sizes come first.">
            <expand macro="numbers" />
        </param>
        <param argument="--regions" type="data" format="bed,interval" optional="true" label="Target regions" help="Look only at these, such as an exome's or a panel's BED." />
        <section name="advanced" title="Advanced options" expanded="false">
            <param argument="--sites" type="data" format="vcf,vcf_bgzip,bcf,bed,interval" optional="true" label="Sites to report" help="A VCF of single-base variants, or a BED file. These are reported even where they do not vary." />
            <param argument="--layout" type="select" optional="false" label="Table layout" help="long has a row for each pool at a site; wide has a column.">
                <option value="long" selected="true">long</option>
                <option value="wide" selected="false">wide</option>
            </param>
            <param name="duplicate_correction" argument="--no-duplicate-correction" type="boolean" truevalue="" falsevalue="--no-duplicate-correction" checked="true" label="Correct for duplicates" help="Switch this off for RNA, so that every read counts." />
            <param name="quality_correction" argument="--no-quality-correction" type="boolean" truevalue="" falsevalue="--no-quality-correction" checked="true" label="Correct for sequencing errors" help="Take out the errors that base qualities predict." />
            <param argument="--reference-bias" type="float" value="" optional="true" label="Reference bias" help="The reference allele's share of a heterozygote's reads, if you have measured it; 0.5 is no bias.">
                <validator min="0.1" max="0.9" type="in_range" />
            </param>
            <param name="site_errors" argument="--no-site-errors" type="boolean" truevalue="" falsevalue="--no-site-errors" checked="true" label="Correct for errors that recur at a site" help="With 8 or more pools of known size, take out what even pools that lack an allele show of it." />
            <param name="indels" argument="--no-indels" type="boolean" truevalue="" falsevalue="--no-indels" checked="true" label="Insertions and deletions" help="Report short ones too." />
            <param argument="--pool-names" type="text" value="" optional="true" label="Pool of each file" help="Without a sheet: files that are given one name form one pool.">
                <expand macro="any_text" />
            </param>
            <param argument="--barcodes" type="select" optional="false" label="Barcodes" help="Whether to tell individuals apart by their read groups' SM; auto does if one file has several.">
                <option value="auto" selected="true">auto</option>
                <option value="use" selected="false">use</option>
                <option value="ignore" selected="false">ignore</option>
            </param>
            <param argument="--templates" type="integer" value="" optional="true" label="Template molecules" help="For amplicons without UMIs: the genome copies in each library (300 per ng of human DNA).">
                <validator min="1" type="in_range" />
            </param>
            <param argument="--min-mapq" type="integer" value="" optional="true" label="Least mapping quality" help="Alignments of lower mapping quality are left out. By default 20, but 0 for raw counts.">
                <validator min="0" max="255" type="in_range" />
            </param>
            <param argument="--improper-pairs" type="boolean" truevalue="--improper-pairs" falsevalue="" checked="false" label="Keep improper pairs" help="Use paired reads that the aligner did not flag as a proper pair." />
            <param argument="--fdr" type="float" value="0.05" optional="false" min="1e-09" max="0.5" label="False discovery rate" help="The share of reported sites that may be nothing but sequencing errors." />
            <param argument="--ploidy" type="integer" value="2" optional="false" min="1" max="16" label="Ploidy" help="Chromosome copies in one individual: 1 for bacteria." />
            <param argument="--min-base-quality" type="integer" value="13" optional="false" min="1" max="93" label="Least base quality" help="Poorer bases are not counted." />
            <param argument="--exclude" type="data" format="bed,interval" optional="true" label="Regions to leave out" help="A BED file, such as a blacklist." />
            <param argument="--shard" type="data" format="bed,interval" optional="true" label="Shard" help="One of split-genome's files: do only that part of the work, for join-shards to put together." />
        </section>
    </xml>
    <token name="@CALLSET_SCORE_COMMAND@">
@START@
#set $flag = ''
#set $datasets = $vcfs if $vcfs else []
@LINK_DATASETS@
#set $flag = '--truth='
#set $datasets = [$truth] if $truth else []
@LINK_DATASETS@
#set $flag = '--regions='
#set $datasets = [$regions] if $regions else []
@LINK_DATASETS@
#set $flag = '--targets='
#set $datasets = [$targets] if $targets else []
@LINK_DATASETS@
#set $flag = '--strata='
#set $datasets = $strata if $strata else []
@LINK_DATASETS@
#set $flag = '--reference='
#set $choice = $reference
@LINK_REFERENCE@
#if str($advanced.rule) not in ('', 'None')
    #silent $words.append('--rule=' + str($advanced.rule))
#end if
#if str($advanced.samples) not in ('', 'None')
    #silent $words.append('--samples=' + str($advanced.samples))
#end if
@PYTHON@ -m seqsure_tools.callset_score @ARGUMENTS@
    </token>
    <xml name="callset_score_inputs">
        <param name="vcfs" type="data" format="vcf,vcf_bgzip,bcf" optional="false" multiple="true" label="Callsets" help="One VCF with a sample for each, or a VCF or gVCF for each. Leave calls that failed filters in." />
        <yield />
        <param argument="--truth" type="data" format="vcf,vcf_bgzip,bcf" optional="false" label="Truth set" help="A VCF of the true variants, such as Genome in a Bottle's." />
        <param argument="--regions" type="data" format="bed,interval" optional="true" label="Confident regions" help="The BED file that came with the truth set. Only these are scored." />
        <param argument="--targets" type="data" format="bed,interval" optional="true" label="Target regions" help="An exome's or a panel's BED, so that nothing else counts as missed." />
        <param argument="--strata" type="data" format="bed,interval" optional="true" multiple="true" label="Strata" help="BED files, such as of repeats or genes, to score one by one as well." />
        <expand macro="optional_reference" label="Reference genome" help="The FASTA file that the calls were made on. With it, indels match however each caller placed them." />
        <section name="advanced" title="Advanced options" expanded="false">
            <param argument="--rule" type="select" optional="true" label="Only this rule" help="genotype (GA4GH's) needs the alleles to match; category (the paper's) only the zygosity. By default the table has both, and the rest is by genotype.">
                <option value="genotype" selected="false">genotype</option>
                <option value="category" selected="false">category</option>
            </param>
            <param argument="--samples" type="text" value="" optional="true" label="Samples to use" help="Their names, where a VCF holds others too. By default, all.">
                <expand macro="any_text" />
            </param>
        </section>
    </xml>
    <token name="@REPLICATE_COMPARE_COMMAND@">
@START@
#set $flag = ''
#set $datasets = $vcfs if $vcfs else []
@LINK_DATASETS@
#set $flag = '--truth='
#set $datasets = [$truth] if $truth else []
@LINK_DATASETS@
#set $flag = '--regions='
#set $datasets = [$regions] if $regions else []
@LINK_DATASETS@
#if str($models) not in ('', 'None')
    #silent $words.append('--models=' + str($models))
#end if
#set $flag = '--reference='
#set $choice = $reference
@LINK_REFERENCE@
#if str($advanced.rule) not in ('', 'None')
    #silent $words.append('--rule=' + str($advanced.rule))
#end if
#silent $words.extend(str($advanced.fit_in_regions).split())
#silent $words.extend(str($advanced.identity_check).split())
#set $flag = '--difficult='
#set $datasets = [$advanced.difficult] if $advanced.difficult else []
@LINK_DATASETS@
#if str($advanced.absent) not in ('', 'None')
    #silent $words.append('--absent=' + str($advanced.absent))
#end if
#if str($advanced.naming) not in ('', 'None')
    #silent $words.append('--naming=' + str($advanced.naming))
#end if
#if str($advanced.max_depth) not in ('', 'None')
    #silent $words.append('--max-depth=' + str($advanced.max_depth))
#end if
#if str($advanced.trees) not in ('', 'None')
    #silent $words.append('--trees=' + str($advanced.trees))
#end if
#if str($advanced.samples) not in ('', 'None')
    #silent $words.append('--samples=' + str($advanced.samples))
#end if
#if str($advanced.seed) not in ('', 'None')
    #silent $words.append('--seed=' + str($advanced.seed))
#end if
@PYTHON@ -m seqsure_tools.replicate_compare @ARGUMENTS@
    </token>
    <xml name="replicate_compare_inputs">
        <param name="vcfs" type="data" format="vcf,vcf_bgzip,bcf" optional="false" multiple="true" label="Callsets" help="One VCF with a sample for each, or a VCF or gVCF for each. Leave calls that failed filters in." />
        <yield />
        <param argument="--truth" type="data" format="vcf,vcf_bgzip,bcf" optional="true" label="Truth set" help="A VCF of the true variants, if there is one. No model sees it." />
        <param argument="--regions" type="data" format="bed,interval" optional="true" label="Confident regions" help="Count and score only here, where the truth is known." />
        <param argument="--models" type="select" optional="true" multiple="true" label="Models" help="By default all. forest takes the longest.">
            <option value="auto" selected="false">auto</option>
            <option value="consensus" selected="false">consensus</option>
            <option value="strict-consensus" selected="false">strict-consensus</option>
            <option value="lca" selected="false">lca</option>
            <option value="lca-covariates" selected="false">lca-covariates</option>
            <option value="gmm" selected="false">gmm</option>
            <option value="kamila" selected="false">kamila</option>
            <option value="forest" selected="false">forest</option>
        </param>
        <expand macro="optional_reference" label="Reference genome" help="The FASTA file that the calls were made on. With it, indels match however each caller placed them." />
        <section name="advanced" title="Advanced options" expanded="false">
            <param argument="--rule" type="select" optional="false" label="A call is right if it matches the true" help="category is the paper's rule and ignores alleles; genotype is GA4GH's.">
                <option value="category" selected="true">category</option>
                <option value="genotype" selected="false">genotype</option>
            </param>
            <param argument="--fit-in-regions" type="boolean" truevalue="--fit-in-regions" falsevalue="" checked="false" label="Fit within the regions only" help="As the paper did. It flatters the models, since real use has no confident regions." />
            <param name="identity_check" argument="--no-identity-check" type="boolean" truevalue="" falsevalue="--no-identity-check" checked="true" label="Check for swapped samples" help="Callsets of different individuals are refused." />
            <param argument="--difficult" type="data" format="bed,interval" optional="true" label="Difficult regions" help="For kamila and forest: a BED file, such as the ENCODE blacklist." />
            <param argument="--absent" type="select" optional="false" label="A site that a file lacks" help="The paper's models count it as a reference call, unless this is unknown. auto learns what it means.">
                <option value="reference" selected="true">reference</option>
                <option value="unknown" selected="false">unknown</option>
            </param>
            <param argument="--naming" type="select" optional="false" label="Name clusters by" help="The genotypes called in them, or their size, as in the paper; that needs a whole outbred genome.">
                <option value="genotypes" selected="true">genotypes</option>
                <option value="size" selected="false">size</option>
            </param>
            <param argument="--max-depth" type="integer" value="150" optional="false" min="1" label="Cap on depth" help="For kamila: deeper sites count as this deep." />
            <param argument="--trees" type="integer" value="1000" optional="false" label="Trees" help="For forest.">
                <validator min="10" max="10000" type="in_range" />
            </param>
            <param argument="--samples" type="text" value="" optional="true" label="Samples to use" help="Their names, where a VCF holds others too. By default, all.">
                <expand macro="any_text" />
            </param>
            <param argument="--seed" type="integer" value="1" optional="false" label="Random seed" help="The same seed gives the same tables.">
                <validator min="0" max="4294967295" type="in_range" />
            </param>
        </section>
    </xml>
    <token name="@REPLICATE_CONCORDANCE_COMMAND@">
@START@
#set $flag = ''
#set $datasets = $vcfs if $vcfs else []
@LINK_DATASETS@
#set $flag = '--truth='
#set $datasets = [$truth] if $truth else []
@LINK_DATASETS@
#set $flag = '--regions='
#set $datasets = [$regions] if $regions else []
@LINK_DATASETS@
#set $flag = '--reference='
#set $choice = $reference
@LINK_REFERENCE@
#if str($advanced.samples) not in ('', 'None')
    #silent $words.append('--samples=' + str($advanced.samples))
#end if
@PYTHON@ -m seqsure_tools.replicate_concordance @ARGUMENTS@
    </token>
    <xml name="replicate_concordance_inputs">
        <param name="vcfs" type="data" format="vcf,vcf_bgzip,bcf" optional="false" multiple="true" label="Callsets" help="One VCF with a sample for each, or a VCF or gVCF for each. Leave calls that failed filters in." />
        <yield />
        <param argument="--truth" type="data" format="vcf,vcf_bgzip,bcf" optional="true" label="Truth set" help="A VCF of the true variants, if there is one, to show how often concordant calls are right." />
        <param argument="--regions" type="data" format="bed,interval" optional="true" label="Regions" help="Count only these: the targets, or the truth set's confident regions." />
        <expand macro="optional_reference" label="Reference genome" help="The FASTA file that the calls were made on. With it, indels match however each caller placed them." />
        <section name="advanced" title="Advanced options" expanded="false">
            <param argument="--samples" type="text" value="" optional="true" label="Samples to use" help="Their names, where a VCF holds others too. By default, all.">
                <expand macro="any_text" />
            </param>
        </section>
    </xml>
    <token name="@REPLICATE_MERGE_COMMAND@">
@START@
#set $flag = ''
#set $datasets = $vcfs if $vcfs else []
@LINK_DATASETS@
#if str($model) not in ('', 'None')
    #silent $words.append('--model=' + str($model))
#end if
#if str($min_posterior) not in ('', 'None')
    #silent $words.append('--min-posterior=' + str($min_posterior))
#end if
#set $flag = '--regions='
#set $datasets = [$regions] if $regions else []
@LINK_DATASETS@
#set $flag = '--reference='
#set $choice = $reference
@LINK_REFERENCE@
#silent $words.extend(str($advanced.identity_check).split())
#set $flag = '--difficult='
#set $datasets = [$advanced.difficult] if $advanced.difficult else []
@LINK_DATASETS@
#if str($advanced.absent) not in ('', 'None')
    #silent $words.append('--absent=' + str($advanced.absent))
#end if
#if str($advanced.naming) not in ('', 'None')
    #silent $words.append('--naming=' + str($advanced.naming))
#end if
#if str($advanced.max_depth) not in ('', 'None')
    #silent $words.append('--max-depth=' + str($advanced.max_depth))
#end if
#if str($advanced.trees) not in ('', 'None')
    #silent $words.append('--trees=' + str($advanced.trees))
#end if
#if str($advanced.samples) not in ('', 'None')
    #silent $words.append('--samples=' + str($advanced.samples))
#end if
#if str($advanced.seed) not in ('', 'None')
    #silent $words.append('--seed=' + str($advanced.seed))
#end if
@PYTHON@ -m seqsure_tools.replicate_merge @ARGUMENTS@
    </token>
    <xml name="replicate_merge_inputs">
        <param name="vcfs" type="data" format="vcf,vcf_bgzip,bcf" optional="false" multiple="true" label="Callsets" help="One VCF with a sample for each, or a VCF or gVCF for each. Leave calls that failed filters in." />
        <yield />
        <param argument="--model" type="select" optional="false" label="Model" help="auto weighs the reads and each site's surroundings, and suits any number of replicates and sites. The others are those of Zhai et al. 2023.">
            <option value="auto" selected="true">auto</option>
            <option value="consensus" selected="false">consensus</option>
            <option value="strict-consensus" selected="false">strict-consensus</option>
            <option value="lca" selected="false">lca</option>
            <option value="lca-covariates" selected="false">lca-covariates</option>
            <option value="gmm" selected="false">gmm</option>
            <option value="kamila" selected="false">kamila</option>
            <option value="forest" selected="false">forest</option>
        </param>
        <param argument="--min-posterior" type="float" value="0.5" optional="false" min="0.0" max="0.999" label="Posterior cut-off" help="A site is kept if its probability of being a variant is at least this. Raise it for fewer false calls, and lower it to miss fewer." />
        <param argument="--regions" type="data" format="bed,interval" optional="true" label="Target regions" help="Merge only the calls in these, such as a panel's BED." />
        <expand macro="optional_reference" label="Reference genome" help="The FASTA file that the calls were made on. With it, indels match however each caller placed them." />
        <section name="advanced" title="Advanced options" expanded="false">
            <param name="identity_check" argument="--no-identity-check" type="boolean" truevalue="" falsevalue="--no-identity-check" checked="true" label="Check for swapped samples" help="Callsets of different individuals are refused." />
            <param argument="--difficult" type="data" format="bed,interval" optional="true" label="Difficult regions" help="For kamila and forest: a BED file, such as the ENCODE blacklist." />
            <param argument="--absent" type="select" optional="false" label="A site that a file lacks" help="The paper's models count it as a reference call, unless this is unknown. auto learns what it means.">
                <option value="reference" selected="true">reference</option>
                <option value="unknown" selected="false">unknown</option>
            </param>
            <param argument="--naming" type="select" optional="false" label="Name clusters by" help="The genotypes called in them, or their size, as in the paper; that needs a whole outbred genome.">
                <option value="genotypes" selected="true">genotypes</option>
                <option value="size" selected="false">size</option>
            </param>
            <param argument="--max-depth" type="integer" value="150" optional="false" min="1" label="Cap on depth" help="For kamila: deeper sites count as this deep." />
            <param argument="--trees" type="integer" value="1000" optional="false" label="Trees" help="For forest.">
                <validator min="10" max="10000" type="in_range" />
            </param>
            <param argument="--samples" type="text" value="" optional="true" label="Samples to use" help="Their names, where a VCF holds others too. By default, all.">
                <expand macro="any_text" />
            </param>
            <param argument="--seed" type="integer" value="1" optional="false" label="Random seed" help="The same seed gives the same tables.">
                <validator min="0" max="4294967295" type="in_range" />
            </param>
        </section>
    </xml>
    <token name="@JOIN_SHARDS_COMMAND@">
@START@
#set $flag = ''
#set $datasets = $results if $results else []
@LINK_DATASETS@
@PYTHON@ -m seqsure_tools.join_shards @ARGUMENTS@
    </token>
    <xml name="join_shards_inputs">
        <param name="results" type="data" format="tar" optional="false" multiple="true" label="Results of the shards" help="What coverage-histogram or pool-frequency wrote for each shard: folders, or tar files of them." />
        <yield />
    </xml>
    <token name="@SPLIT_GENOME_COMMAND@">
@START@
#set $flag = ''
#set $datasets = $alignments if $alignments else []
@LINK_DATASETS@
#if str($shards) not in ('', 'None')
    #silent $words.append('--shards=' + str($shards))
#end if
#set $flag = '--regions='
#set $datasets = [$regions] if $regions else []
@LINK_DATASETS@
@PYTHON@ -m seqsure_tools.split_genome @ARGUMENTS@
    </token>
    <xml name="split_genome_inputs">
        <param name="alignments" type="data" format="bam,unsorted.bam,qname_sorted.bam,cram,sam" optional="false" multiple="true" label="Aligned reads" help="The BAM, CRAM or SAM files that the jobs will read." />
        <yield />
        <param argument="--shards" type="integer" value="8" optional="false" label="Shards" help="How many jobs to divide the work among.">
            <validator min="1" max="9999" type="in_range" />
        </param>
        <param argument="--regions" type="data" format="bed,interval" optional="true" label="Target regions" help="If the jobs will be given a BED file of targets, give it here too." />
    </xml>
</macros>
