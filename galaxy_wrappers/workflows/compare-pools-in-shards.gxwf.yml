class: GalaxyWorkflow
label: "seqsure: pools in shards"
doc: The pools workflow for large genomes. It gives the same tables, but counts each part of the genome as a job of its own.
license: MIT
creator: [{class: Organization, name: seqsure}]
inputs:
  Case pools:
    type: collection
    collection_type: list
    doc: The alignments of each pool of cases, with duplicates still in them.
  Control pools:
    type: collection
    collection_type: list
    doc: The same for the controls.
  Reference genome:
    type: data
    format: [fasta, fasta.gz]
    doc: The FASTA file that the reads were aligned to.
  Individuals in a pool:
    type: string
    doc: One number for all pools, or one for each, cases first, with commas between.
  Known genotypes:
    type: data
    format: [vcf, vcf_bgzip]
    optional: true
    doc: Of the same individuals. With them, reference bias is measured and corrected.
  Members of each pool:
    type: data
    optional: true
    doc: With genotypes, a table with the columns pool and individual.
  Jobs:
    type: int
    default: 8
    doc: How many jobs to divide the counting among.
outputs:
  profile: {outputSource: Biases/profile}
  frequencies: {outputSource: Join/frequencies}
  vcf: {outputSource: Join/vcf}
  association: {outputSource: Association/association}
  figure: {outputSource: Association/figure}
  answer: {outputSource: Association/answer}
steps:
  Biases:
    doc: Learns the errors and biases once, from all the pools.
    tool_id: seqsure_pool_bias
    state: {reference: {source: history}}
    in:
      alignments: {source: [Case pools, Control pools]}
      reference|fasta: Reference genome
      pool_size: Individuals in a pool
      genotypes: Known genotypes
      members: Members of each pool
  Split:
    doc: Parts of the genome with about equal numbers of reads.
    tool_id: seqsure_split_genome
    in:
      alignments: {source: [Case pools, Control pools]}
      shards: Jobs
  Frequencies:
    doc: One job for each shard.
    tool_id: seqsure_pool_frequency
    state: {reference: {source: history}}
    in:
      alignments: {source: [Case pools, Control pools]}
      reference|fasta: Reference genome
      pool_size: Individuals in a pool
      profile: Biases/profile
      advanced|shard: Split/shard_files
  Join:
    doc: The tables that one job would give.
    tool_id: seqsure_join_shards
    state: {kind: frequencies}
    in: {results: Frequencies/shard_results}
  Association:
    doc: Cases against controls, with one false discovery rate for all sites.
    tool_id: seqsure_pool_association
    in: {frequencies: Join/vcf, case_datasets: Case pools}
