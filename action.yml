name: Perf Trends
description: Records benchmark results on the default branch, checks pull requests against them, and keeps one comment up to date

inputs:
  results:
    description: The files of results, or their folder. One on each line
    required: true
  job:
    description: The name of their history. Give each job of a matrix its own
    default: bench
  branch:
    description: The branch that holds the history. It is made if need be
    default: perf-history
  config:
    description: A YAML file of settings
    default: ''
  fail-on:
    description: 'What fails a pull request: failure, undecided (which includes a failure) or nothing'
    default: undecided
  token:
    description: For the comment. Empty posts none
    default: ${{ github.token }}

outputs:
  verdict:
    description: For a pull request, pass, fail or undecided
    value: ${{ steps.check.outputs.verdict }}
  reports:
    description: The folder that holds report.md and report.html
    value: ${{ steps.prepare.outputs.folder }}/reports

# Inputs reach the scripts as variables, so that no text of theirs is ever run.
runs:
  using: composite
  steps:
    - name: Build the command
      id: prepare
      shell: bash
      run: |
        [ -f "$GITHUB_ACTION_PATH/lib/perftrends.mjs" ] || (cd "$GITHUB_ACTION_PATH" && npm ci --include=dev)
        folder=$(mktemp -d "$RUNNER_TEMP/perftrends.XXXXXX")
        mkdir "$folder/reports"
        echo "folder=$folder" >> "$GITHUB_OUTPUT"

    - name: Fetch the history
      shell: bash
      env:
        FOLDER: ${{ steps.prepare.outputs.folder }}
        BRANCH: ${{ inputs.branch }}
      run: |
        git worktree add --quiet --detach --no-checkout "$FOLDER/history"
        cd "$FOLDER/history"
        found=$(git ls-remote origin "refs/heads/$BRANCH")
        if [ -n "$found" ]; then
          git fetch --quiet origin "refs/heads/$BRANCH"
          git reset --quiet --hard FETCH_HEAD
        else
          git switch --quiet --orphan "$(basename "$FOLDER")"
        fi

    - name: Record the run
      if: github.ref == format('refs/heads/{0}', github.event.repository.default_branch) && github.head_ref == '' || github.event_name == 'schedule'
      shell: bash
      env:
        FOLDER: ${{ steps.prepare.outputs.folder }}
        BRANCH: ${{ inputs.branch }}
        RESULTS: ${{ inputs.results }}
        JOB: ${{ inputs.job }}
        CONFIG: ${{ inputs.config }}
      run: |
        perftrends() { node "$GITHUB_ACTION_PATH/lib/perftrends.mjs" "$1" ${CONFIG:+--config "$CONFIG"} "${@:2}"; }
        history() { git -C "$FOLDER/history" -c user.name=Benchmarks -c user.email=benchmarks@example.com "$@"; }
        while IFS= read -r file; do [ -z "$file" ] || set -- "$@" "$file"; done <<< "$RESULTS"
        perftrends record --to "$FOLDER/history" --job "$JOB" -- "$@"
        history add --force .
        history commit --quiet --message "Record $JOB at $GITHUB_SHA"
        # Another run may have pushed meanwhile. Each adds a folder of its own, so they never conflict.
        tries=0
        until history push --quiet origin "HEAD:refs/heads/$BRANCH"; do
          [ $((++tries)) -lt 10 ]
          history pull --quiet --rebase origin "refs/heads/$BRANCH"
        done
        perftrends report --job "$JOB" --out "$FOLDER/reports/report.md" --out "$FOLDER/reports/report.html" "$FOLDER/history"
        cat "$FOLDER/reports/report.md" >> "$GITHUB_STEP_SUMMARY"

    - name: Check the pull request
      id: check
      if: github.event_name == 'pull_request'
      shell: bash
      env:
        FOLDER: ${{ steps.prepare.outputs.folder }}
        RESULTS: ${{ inputs.results }}
        JOB: ${{ inputs.job }}
        CONFIG: ${{ inputs.config }}
      run: |
        while IFS= read -r file; do [ -z "$file" ] || set -- "$@" "$file"; done <<< "$RESULTS"
        status=0
        node "$GITHUB_ACTION_PATH/lib/perftrends.mjs" check --against "$FOLDER/history" --job "$JOB" ${CONFIG:+--config "$CONFIG"} \
          --out "$FOLDER/reports/report.md" --out "$FOLDER/reports/report.html" -- "$@" || status=$?
        # Without a report, the check could not be made at all.
        cat "$FOLDER/reports/report.md" >> "$GITHUB_STEP_SUMMARY"
        case $status in 0) verdict=pass ;; 3) verdict=undecided ;; *) verdict=fail ;; esac
        echo "verdict=$verdict" >> "$GITHUB_OUTPUT"

    - name: Comment
      if: always() && github.event_name == 'pull_request' && inputs.token != ''
      shell: bash
      env:
        REPORT: ${{ steps.prepare.outputs.folder }}/reports/report.md
        JOB: ${{ inputs.job }}
        PULL: ${{ github.event.pull_request.number }}
        GH_TOKEN: ${{ inputs.token }}
      run: node "$GITHUB_ACTION_PATH/scripts/comment.mjs"

    - name: Give the verdict
      if: github.event_name == 'pull_request'
      shell: bash
      env:
        VERDICT: ${{ steps.check.outputs.verdict }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: |
        case "$VERDICT $FAIL_ON" in
          'pass '*) ;;
          *' nothing' | 'undecided failure') echo "::warning::The benchmarks' verdict is: $VERDICT" ;;
          *) echo "::error::The benchmarks' verdict is: $VERDICT" && exit 1 ;;
        esac
