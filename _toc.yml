format: jb-book
root: chapters/intro
parts:
  - caption: Groundwork
    chapters:
      - file: chapters/00-start/evidence
      - file: chapters/01-overview/index
        sections:
          - file: chapters/01-overview/order-calculus
          - file: chapters/01-overview/online-offline
          - file: chapters/01-overview/robust
      - file: chapters/02-models/index
        sections:
          - file: chapters/02-models/standard
          - file: chapters/02-models/robust
      - file: chapters/02-tools/index
        sections:
          - file: chapters/02-tools/concentration
          - file: chapters/02-tools/bandit
          - file: chapters/02-tools/simulation
          - file: chapters/02-tools/two-coins
  - caption: Standard problems
    chapters:
      - file: chapters/03-online-q-learning/index
        sections:
          - file: chapters/03-online-q-learning/algorithm
          - file: chapters/03-online-q-learning/learning-rates
          - file: chapters/03-online-q-learning/concentration
          - file: chapters/03-online-q-learning/potential
          - file: chapters/03-online-q-learning/optimism
          - file: chapters/03-online-q-learning/settling
          - file: chapters/03-online-q-learning/regret
          - file: chapters/03-online-q-learning/three-terms
          - file: chapters/03-online-q-learning/experiments
      - file: chapters/04-offline-q-learning/index
        sections:
          - file: chapters/04-offline-q-learning/algorithms
          - file: chapters/04-offline-q-learning/concentration
          - file: chapters/04-offline-q-learning/lcb-q
          - file: chapters/04-offline-q-learning/lcb-q-advantage
          - file: chapters/04-offline-q-learning/experiments
      - file: chapters/05-model-based-offline/index
        sections:
          - file: chapters/05-model-based-offline/coverage
          - file: chapters/05-model-based-offline/algorithm
          - file: chapters/05-model-based-offline/concentration
          - file: chapters/05-model-based-offline/subsampling
          - file: chapters/05-model-based-offline/episodic-bound
          - file: chapters/05-model-based-offline/discounted-bound
          - file: chapters/05-model-based-offline/markov
          - file: chapters/05-model-based-offline/discounted-lower-bound
          - file: chapters/05-model-based-offline/episodic-lower-bound
          - file: chapters/05-model-based-offline/gambler
  - caption: Robust problems
    chapters:
      - file: chapters/06-robust-generative/index
        sections:
          - file: chapters/06-robust-generative/algorithm
          - file: chapters/06-robust-generative/span
          - file: chapters/06-robust-generative/one-step
          - file: chapters/06-robust-generative/upper-tv
          - file: chapters/06-robust-generative/upper-chi-square
          - file: chapters/06-robust-generative/lower-tv
          - file: chapters/06-robust-generative/lower-chi-square
          - file: chapters/06-robust-generative/cost
          - file: chapters/06-robust-generative/every-pair
      - file: chapters/07-robust-offline/index
        sections:
          - file: chapters/07-robust-offline/kl-dual
          - file: chapters/07-robust-offline/algorithm
          - file: chapters/07-robust-offline/concentration
          - file: chapters/07-robust-offline/upper-bound
          - file: chapters/07-robust-offline/hard-instances
          - file: chapters/07-robust-offline/lower-bound
          - file: chapters/07-robust-offline/experiments
  - caption: Further
    chapters:
      - file: chapters/08-open-problems/index
        sections:
          - file: chapters/08-open-problems/finite-horizon
          - file: chapters/08-open-problems/other-balls
          - file: chapters/08-open-problems/robust-features
      - file: chapters/09-linear-features/index
        sections:
          - file: chapters/09-linear-features/model
          - file: chapters/09-linear-features/lower-bound
          - file: chapters/09-linear-features/ppq
          - file: chapters/09-linear-features/oppq
          - file: chapters/09-linear-features/variance
          - file: chapters/09-linear-features/oppq-analysis
          - file: chapters/09-linear-features/experiments
      - file: chapters/10-your-own-data/index
        sections:
          - file: chapters/10-your-own-data/estimate
          - file: chapters/10-your-own-data/method
          - file: chapters/10-your-own-data/gain
          - file: chapters/10-your-own-data/tasks
          - file: chapters/10-your-own-data/limits
  - caption: Reference
    chapters:
      - file: chapters/reference/ledger
      - file: chapters/reference/dependencies
      - file: chapters/reference/errata
      - file: chapters/reference/notation
      - file: chapters/reference/definitions
      - file: chapters/reference/bibliography
  - caption: Library manual
    chapters:
      - file: chapters/reference/library
      - file: chapters/reference/building-blocks
      - file: chapters/reference/command-line
      - file: chapters/reference/own-paper
      - file: chapters/reference/checks
      - file: chapters/reference/scaling
      - file: chapters/reference/performance
      - file: chapters/reference/limits
      - file: chapters/reference/contributing
      - file: chapters/reference/proofs
