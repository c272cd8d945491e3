class: GalaxyWorkflow
label: "seqsure: pilots to a sequencing plan"
doc: Measures each shallow pilot, then says how many more reads each library needs to reach your goal.
license: MIT
creator: [{class: Organization, name: seqsure}]
inputs:
  Pilots:
    type: collection
    collection_type: list
    doc: The alignments of each library, with duplicates and unmapped reads still in them.
  Target regions:
    type: data
    format: [bed]
    optional: true
    doc: For an exome or a panel.
  Least depth:
    type: int
    default: 10
    doc: A position is covered once it has this many reads.
  Share to cover:
    type: float
    default: 0.9
    doc: Of the genome or the targets; 0.9 is 90%.
outputs:
  histograms: {outputSource: Measure/histogram}
  complexity: {outputSource: Complexity/complexity}
  plan: {outputSource: Plan/plan}
  figure: {outputSource: Plan/figure}
  answer: {outputSource: Plan/answer}
steps:
  Measure:
    doc: One job for each library.
    tool_id: seqsure_coverage_histogram
    in: {alignments: Pilots, regions: Target regions}
  Complexity:
    doc: The distinct molecules and the duplicates to expect.
    tool_id: seqsure_library_complexity
    in: {pilots: Measure/histogram}
  Plan:
    doc: The reads to order, and each library's share of the pool.
    tool_id: seqsure_coverage_plan
    in: {pilots: Measure/histogram, min_depth: Least depth, fraction: Share to cover}
