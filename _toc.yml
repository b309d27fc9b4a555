format: jb-book
root: book/index
parts:
  - caption: Before you start
    chapters:
      - file: book/japanese
      - file: notebooks/00_primer
  - caption: Foundations
    chapters:
      - file: notebooks/01_disclosure
      - file: notebooks/02_laplace
      - file: notebooks/03_composition
      - file: notebooks/04_grade_histogram
      - file: notebooks/05_class_statistics
  - caption: The local model
    chapters:
      - file: notebooks/06_randomized_response
      - file: notebooks/07_frequency_oracles
      - file: notebooks/08_rappor
      - file: notebooks/09_heavy_hitters
  - caption: Many attributes
    chapters:
      - file: notebooks/10_max_entropy
      - file: notebooks/11_calm
  - caption: Machine learning
    chapters:
      - file: notebooks/12_naive_bayes
      - file: notebooks/13_random_forest
      - file: notebooks/14_dp_sgd
      - file: notebooks/15_membership_inference
  - caption: In practice
    chapters:
      - file: notebooks/16_auditing
      - file: notebooks/17_synthetic_data
      - file: notebooks/18_federated_learning
      - file: notebooks/19_your_gradebook
  - caption: For institutions and researchers
    chapters:
      - file: notebooks/20_report_cards
      - file: notebooks/21_logs_and_dashboards
      - file: notebooks/22_regression
      - file: notebooks/23_law_and_policy
  - caption: Sharper tools
    chapters:
      - file: notebooks/24_accounting
      - file: notebooks/25_sensitivity
  - caption: For a course
    chapters:
      - file: book/assignments
      - file: book/instructors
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
          - file: book/api/plots
