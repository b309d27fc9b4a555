title: Differential Privacy for Educational Data
author: the book's contributors
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [_build, .venv, .venv-peers, ".*_cache", .hypothesis, "**.ipynb_checkpoints"]

# `make set-url` fills in the address. The Colab buttons appear once it has.
repository:
  url: ""
  branch: main

execute:
  execute_notebooks: "off"

parse:
  myst_enable_extensions: [deflist, dollarmath, substitution]

html:
  extra_footer: Text under CC BY 4.0, code under the MIT license.
  favicon: book/_static/favicon.svg

sphinx:
  extra_extensions:
    [sphinx-mathjax-offline, sphinx.ext.autodoc, sphinx.ext.napoleon, sphinx.ext.viewcode]
  local_extensions:
    tools.site: .
  recursive_update: true
  config:
    autodoc_member_order: bysource
    autodoc_mock_imports: [dp_accounting, tensorflow, tensorflow_privacy]
    autodoc_typehints: none
    html_context:
      default_mode: auto
    html_css_files: [book.css, answering.css, print.css]
    html_js_files: [book.js]
    html_static_path: [book/_static]
    html_theme_options:
      navbar_persistent: []
      pygments_light_style: github-light-high-contrast
      pygments_dark_style: github-dark-high-contrast
      use_fullscreen_button: false
    language: en
    myst_heading_anchors: 3
    napoleon_custom_sections: [[Attributes, params_style]]
    nb_code_prompt_hide: Hide the code
    nb_code_prompt_show: Show the code
    nb_output_stderr: error
