- doc: Three simulated replicates that share artefacts
  job:
    Callsets:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: first, path: ../test-data/replicate1.vcf.gz, filetype: vcf_bgzip}
        - {class: File, identifier: second, path: ../test-data/replicate2.vcf.gz, filetype: vcf_bgzip}
        - {class: File, identifier: third, path: ../test-data/replicate3.vcf.gz, filetype: vcf_bgzip}
    Truth set: {class: File, path: ../test-data/replicates-truth.vcf.gz, filetype: vcf_bgzip}
    Confident regions: {class: File, path: ../test-data/replicates-confident.bed, filetype: bed}
  outputs:
    concordance:
      asserts:
        - {that: has_text_matching, expression: '\nall\tall\tsnv\t2654\t2546\t'}
    input scores:
      asserts:
        - {that: has_text_matching, expression: '\nfirst\tgenotype\tsnv\tpass\tall\t2426\t101\t21\t'}
    scores:
      asserts:
        - {that: has_text_matching, expression: '\nmerged\tgenotype\tsnv\tpass\tall\t24[2-5]\d\t[0-4]?\d\t'}
