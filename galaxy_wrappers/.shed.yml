name: seqsure
owner: seqsure
type: unrestricted
description: How much more to sequence, allele frequencies in pools, and which replicate calls to trust
long_description: |
  Predicts coverage and library complexity from a shallow pilot, estimates and tests allele frequencies in pooled
  samples, and merges replicate callsets without a truth set. The repository carries the seqsure library.
categories:
  - Sequence Analysis
  - Variant Analysis
include:
  - "*.xml"
  - "*.sample"
  - "tool-data/*.sample"
  - {source: ../LICENSE, strip_components: 1}
  - {source: ../lib/seqsure/**/*.py, strip_components: 2}
  - {source: ../lib/seqsure/**/*.html, strip_components: 2}
  - {source: ../tools/seqsure_tools/**/*.py, strip_components: 2}
  - {source: ../test-data/*, strip_components: 1}
