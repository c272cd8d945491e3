- doc: A library with one known answer
  job:
    Pilots:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: Library 1, path: ../test-data/pilot.bam, filetype: bam}
    Least depth: 8
    Share to cover: 0.9
  outputs:
    plan:
      asserts:
        - {that: has_text_matching, expression: '\nLibrary 1\treachable\t'}
    answer:
      asserts:
        - {that: has_text_matching, expression: 'sequence (1[6-9]|2[01])\d,000 more read pairs'}
