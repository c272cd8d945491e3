- doc: Six pools, in which the simulation made the cases differ at chr1:3551
  job:
    Case pools:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: pool-case1, path: ../test-data/pool-case1.bam, filetype: bam}
        - {class: File, identifier: pool-case2, path: ../test-data/pool-case2.bam, filetype: bam}
        - {class: File, identifier: pool-case3, path: ../test-data/pool-case3.bam, filetype: bam}
    Control pools:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: pool-control1, path: ../test-data/pool-control1.bam, filetype: bam}
        - {class: File, identifier: pool-control2, path: ../test-data/pool-control2.bam, filetype: bam}
        - {class: File, identifier: pool-control3, path: ../test-data/pool-control3.bam, filetype: bam}
    Reference genome: {class: File, path: ../test-data/pool-reference.fa, filetype: fasta}
    Individuals in a pool: "25"
  outputs:
    frequencies:
      asserts:
        - {that: has_text_matching, expression: '\nchr1\t3551\tG\tA\tpool-control1\t137\t124\t13\t0\.(09|10)'}
    association:
      asserts:
        - {that: has_text_matching, expression: '\nchr1\t3551\tG\tA\t0\.4\d*\t[0-9.]+e-'}
