class: GalaxyWorkflow
label: "seqsure: replicates to a merged and scored callset"
doc: Checks that replicates agree, merges them without looking at the truth, and scores the result and each input.
license: MIT
creator: [{class: Organization, name: seqsure}]
inputs:
  Callsets:
    type: collection
    collection_type: list
    doc: A VCF or gVCF for each replicate, with its failed calls still in it.
  Truth set:
    type: data
    format: [vcf, vcf_bgzip]
    doc: The true variants. If you have none, run Merge replicate calls by itself.
  Confident regions:
    type: data
    format: [bed]
    optional: true
    doc: The BED file that came with the truth set.
outputs:
  concordance: {outputSource: Concordance/concordance}
  merged: {outputSource: Merge/merged}
  review: {outputSource: Merge/review}
  input scores: {outputSource: Score the inputs/scores}
  scores: {outputSource: Score/scores}
  figure: {outputSource: Score/figure}
  answer: {outputSource: Score/answer}
steps:
  Concordance:
    doc: Agreement, and a check for swapped samples.
    tool_id: seqsure_replicate_concordance
    in: {vcfs: Callsets}
  Merge:
    doc: One callset, made without the truth.
    tool_id: seqsure_replicate_merge
    in: {vcfs: Callsets}
    out:
      merged: {rename: merged}
  Score the inputs:
    doc: Precision and recall of each replicate.
    tool_id: seqsure_callset_score
    in: {vcfs: Callsets, truth: Truth set, regions: Confident regions}
  Score:
    doc: Precision and recall of the merged callset.
    tool_id: seqsure_callset_score
    in: {vcfs: Merge/merged, truth: Truth set, regions: Confident regions}
