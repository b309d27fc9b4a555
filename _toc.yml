format: jb-book
root: book/index
parts:
  - caption: The course
    chapters:
      - file: notebooks/00_primer
      - file: notebooks/01_disclosure
      - file: notebooks/02_laplace
      - file: notebooks/03_grade_histogram
      - file: notebooks/04_composition
      - file: notebooks/05_class_statistics
      - file: notebooks/06_exponential_mechanism
      - file: notebooks/07_randomized_response
      - file: notebooks/08_rappor
      - file: notebooks/09_max_entropy
      - file: notebooks/10_calm
      - file: notebooks/11_naive_bayes
      - file: notebooks/12_random_forest
      - file: notebooks/13_dp_sgd
      - file: notebooks/14_membership_inference
      - file: notebooks/15_your_gradebook
      - file: book/before-you-publish
  - caption: "Electives: the local model"
    chapters:
      - file: notebooks/16_frequency_oracles
      - file: notebooks/17_heavy_hitters
      - file: notebooks/18_running_a_survey
      - file: notebooks/19_calm_margins
  - caption: "Electives: learning"
    chapters:
      - file: notebooks/20_logistic_regression
      - file: notebooks/21_synthetic_data
      - file: notebooks/22_federated_learning
  - caption: "Electives: institutions and research"
    chapters:
      - file: notebooks/23_tests_and_power
      - file: notebooks/24_report_cards
      - file: notebooks/25_logs_and_dashboards
      - file: notebooks/26_regression
      - file: notebooks/27_dropout
      - file: notebooks/28_test_items
      - file: notebooks/29_law_and_policy
  - caption: "Electives: theory"
    chapters:
      - file: notebooks/30_accounting
      - file: notebooks/31_amplification
      - file: notebooks/32_sensitivity
      - file: notebooks/33_auditing
  - caption: Homework and teaching
    chapters:
      - file: book/assignments
      - file: book/instructors
      - file: book/grading
      - file: book/private-variants
  - caption: Reference
    chapters:
      - file: book/papers
      - file: book/notation
      - file: book/glossary
      - file: book/bibliography
      - file: book/data
      - file: book/api
        sections:
          - file: book/api/budget
          - file: book/api/intake
          - file: book/api/datasets
          - file: book/api/gradebook
          - file: book/api/stats
          - file: book/api/local
          - file: book/api/survey
          - file: book/api/marginals
          - file: book/api/models
          - file: book/api/audit
          - file: book/api/synthetic
          - file: book/api/report
          - file: book/api/tables
          - file: book/api/events
          - file: book/api/engines
          - file: book/api/plots
          - file: book/api/labs
