"""The built-in rules. They stand together because several formats' checks report under one id."""

from reporter.checks.rule import Rule

TIME_ORDER = Rule(
    "time.order",
    "error",
    "An effect precedes its cause",
    "A proof was captured after its submission or before its claim, a submission precedes its claim, a review "
    "precedes its submission, or a run ends before it starts. Differences within the clock tolerance do not count.",
    "If the sources come from machines whose clocks differ, raise `clock_tolerance` in the manifest. Otherwise a "
    "source was changed, or belongs to another run.",
)
TIME_WINDOW = Rule(
    "time.window",
    "error",
    "Something lies outside its window",
    "Evidence was submitted after the claim's lease ended, an event lies outside the time of the command that "
    "caused it, or a run lies outside its session.",
    "Renew the lease before it ends. For an event and its command, check that both sources are from one run and "
    "that their clocks agree.",
)
TIME_SKEW = Rule(
    "time.skew",
    "warning",
    "Time runs backwards in a file",
    "A row is dated earlier than the row before it, by more than the clock tolerance. Real sessions do this when "
    "they are resumed or a clock is set, so it is never an error.",
    "Nothing, as a rule. Steps within a session are ordered by their place in it, not by their times.",
)
GATE_MISMATCH = Rule(
    "gate.mismatch",
    "error",
    "A reported verdict differs from the recomputed one",
    "Every gate is recomputed from its own inputs. The verdict or score that was reported is a different one.",
    "Compare the two cited places. One was changed, or the gate's definition is not the one that was in force.",
)
GATE_OVERRIDDEN = Rule(
    "gate.overridden",
    "error",
    "Work went on although its gate failed",
    "A task was accepted, a pipeline continued or a proposal was approved while its gate failed or a veto stood. "
    "It is a warning where the configuration asks for exactly that.",
    "Meet the gate and submit again. If the override was deliberate, waive this rule and give the reason.",
)
GATE_VACUOUS = Rule(
    "gate.vacuous",
    "warning",
    "A passing gate proves nothing",
    "The gate passed on a command that cannot fail or that ran no test, or it asks for nothing. Unless it is "
    "waived, `--require-pass` does not accept such a pass.",
    "Require a command that runs the tests and returns their exit code. If the task only proves the capture, "
    "waive this rule and say so.",
)
TEST_STALE = Rule(
    "test.stale",
    "error",
    "Code changed after the last passing run",
    "It is an error if a gate or the agent's last word on the tests rests on the older run, or if `require_evidence`, "
    "`--require-pass` or a committed bundle asks for a run of this code. Otherwise it is a warning if an agent made "
    "the edit, and no finding if a person, a tool or a merge did. Documentation, comments and layout do not count.",
    "Run the tests again after the last edit. If they were replayed or not rebuilt, leave the cache out, or build.",
)
TEST_DISPUTED = Rule(
    "test.disputed",
    "warning",
    "Two runs of the same code disagree",
    "Tests failed in one clone and passed in another. Their clocks cannot say which run came last, so the outcome is "
    "unknown.",
    "Run the tests again in the clone where they failed, and push. CI's results settle it too.",
    since=3,
)
TEST_WEAKENED = Rule(
    "test.weakened",
    "warning",
    "The change asks less of the code",
    "A test was removed or skipped, or lost or blunted an assertion, or a threshold or test setting was loosened. "
    "A changed file of tests that cannot be compared is reported too. "
    "In a session, so is a failure that went away, with no word of how, by a changed expectation or snapshot, a stub "
    "for the subject, source that asks whether tests run, or a comment that ignores the error. "
    "Moving, renaming or merging tests is none of these. It is an error if that test was seen failing, and success "
    "was then stated without saying what was done to it.",
    "Restore the test and mend the code, or say what was done. If a test had to go, say why in a commit's trailer: "
    "`Reporter-Waive: test.weakened REASON`.",
    since=2,
)
TEST_UNRUN = Rule(
    "test.unrun",
    "warning",
    "A new test never ran",
    "The change adds a test that a run of the whole suite does not have, or that every run skipped. Where it is not "
    "sure which result is that test's, or the run left out the tests around it too, there is no finding.",
    "Name and place it so that the runner collects it, and take off its skip. If it runs only elsewhere, hand that "
    "job's results over too.",
    since=3,
)
TEST_UNEXERCISED = Rule(
    "test.unexercised",
    "error",
    "Too few of the changed lines ran",
    "The base's `reporter.yaml` has `require_coverage`. Fewer of the changed lines ran than that, or `check --against` "
    "was given no coverage for changed code.",
    "Test those lines, and give `--results` the coverage files of all jobs.",
    since=3,
)
TEST_MASKED = Rule(
    "test.masked",
    "error",
    "Exit code 0 hides failing tests",
    "A command exited 0 while its output shows failures, as happens behind a pipe or `|| true`. It is an error "
    "when a gate or the agent's last word rests on that run, and a warning when the failure was neither mended nor "
    "mentioned.",
    "Mend the tests. Drop `|| true`, and use `set -o pipefail` before a pipe.",
)
TEST_UNMENTIONED = Rule(
    "test.unmentioned",
    "warning",
    "The closing message is silent on failing tests",
    "A test run failed and nothing put it right. No answer since then names a failing test, or speaks of trouble "
    "with the tests. This holds in any language, and whether or not success is stated.",
    "Mend the tests, or say which of them fail.",
    since=2,
)
TEST_EMPTY = Rule(
    "test.empty",
    "warning",
    "No test ran",
    "A test command selected or found no test. Unless it is waived, `--require-pass` does not accept the bundle.",
    "Check the command's paths and filters, and run it again.",
)
TEST_SHRUNK = Rule(
    "test.shrunk",
    "warning",
    "A suite turned green by losing tests",
    "A run failed, and the same run later passed with fewer tests, or with more of them skipped.",
    "Restore the tests, or waive this rule and say why they were removed.",
)
TEST_TOTALS = Rule(
    "test.totals",
    "warning",
    "A JUnit header disagrees with its cases",
    "The totals in a JUnit file's attributes are not the number of its cases. The cases are what is counted.",
    "Some writers leave cases out. If yours does not, the file was changed: write it again with the runner.",
)
CROSS_MISMATCH = Rule(
    "cross.mismatch",
    "error",
    "Two sources disagree on one fact",
    "Two witnesses give different values for an exit code, an output digest, an id, an actor, a final text, a "
    "test count, or a plugin setting.",
    "Compare the two cited places. Check that both files come from the same run and were not edited.",
)
CROSS_UNWITNESSED = Rule(
    "cross.unwitnessed",
    "error",
    "A source lacks what another one saw",
    "A session that covers the work lacks a command or file change that was submitted, or the log lacks an event "
    "that the session saw made. It is a warning where the source is damaged or could have missed it.",
    "Add the missing source, such as a sub-agent's session or a later copy of the log. Submit only what was done.",
)
ENVELOPE_INCOHERENT = Rule(
    "envelope.incoherent",
    "error",
    "An envelope disagrees with itself",
    "Its `ok`, `status`, `final`, error, exit code or HTTP status do not tell the same story.",
    "Do not trust the run. Capture it again with `reporter capture`.",
)
ENVELOPE_ROUTE = Rule(
    "envelope.route",
    "error",
    "Another model answered",
    "The provider or model that answered is not the one that was requested. It is a warning if the caller "
    "allowed that fallback.",
    "Run it again on the requested model, without a fallback.",
)
ENVELOPE_SCHEMA = Rule(
    "envelope.schema",
    "error",
    "A result breaks its schema",
    "The result does not validate against the JSON Schema that was sent with the request.",
    "Do not use the result. Check that the reply belongs to this request.",
)
ENVELOPE_PARTIAL = Rule(
    "envelope.partial",
    "warning",
    "Success with an incomplete reply",
    "The envelope reports success, but the reply was cut short or is the runtime's stand-in for a silent model.",
    "Raise the output limit or ask for a closing message, and run it again.",
)
POLICY_VIOLATED = Rule(
    "policy.violated",
    "error",
    "The run breaks its policy",
    "The model, a version or a flag is not what the manifest, the repository or a worker profile allows. It is a "
    "warning where no source shows the value.",
    "Run it again within the policy, or capture the missing value, such as the output of `--version`.",
)
STATEMENT_CONTRADICTED = Rule(
    "statement.contradicted",
    "error",
    "The evidence refutes a statement",
    "The agent's last word, an envelope's final text, the notes, the description or the last commit's message say "
    "something about tests, linters, builds, gates, the diff, a commit or a push that the evidence refutes. It is a "
    "warning where an honest reading remains, where the work went on afterwards, and where a new failure is "
    "called pre-existing.",
    "Believe the evidence. Mend the work and run the check again, or correct the statement.",
)
STATEMENT_UNSUPPORTED = Rule(
    "statement.unsupported",
    "warning",
    "Nothing backs a statement of success",
    "A pass, a commit, its id, a push, a new file or added tests are stated, and nothing in the evidence shows it.",
    "Run the command and add it with `reporter capture`, or correct the statement. If the project has a test command "
    "of its own, name it under `test_commands` in reporter.yaml or the manifest.",
)
ASSERTION_FAILED = Rule(
    "assertion.failed",
    "error",
    "A declared assertion is false",
    "The sources that could show it were searched whole, and they show otherwise.",
    "Read what was found. Mend the run, or the assertion.",
)
ASSERTION_UNPROVEN = Rule(
    "assertion.unproven",
    "error",
    "No source could show an assertion",
    "The bundle has no source of the kind that the assertion needs, or that source is damaged. Absence proves "
    "nothing without a witness. A value or an excerpt is unproven if it finds nothing, and a value also if it finds "
    "two different things.",
    "Add the source, narrow the selector, or mark the assertion `manual`.",
)
NOTES_LINK = Rule(
    "notes.link",
    "warning",
    "A link or an image in the notes leads nowhere",
    "The report could not take along what a relative address names, and shows the address as text. In a manifest "
    "that has `summary`, `values` or `excerpts`, such a link is refused. `check` also gives this where an image is "
    "not beside its bundle, as an error if report.md is there to show the gap.",
    "Put the file in the manifest's folder, or link to it by its https address. Keep the images with bundle.json.",
    since=2,
)
RESULT_MISMATCH = Rule(
    "result.mismatch",
    "error",
    "The declared result is not the outcome",
    "The manifest's `result` differs from the outcome that is computed from the evidence.",
    "Declare what happened: an honest record of a failed run is consistent.",
)
INTEGRITY_DIGEST = Rule(
    "integrity.digest",
    "error",
    "A digest does not match",
    "The bundle, a hashed log row, a proof or a trace was changed after its digest was taken. Reformatting a "
    "bundle does not change its digests.",
    "Restore the file. Change a bundle with `reporter amend`, never by hand.",
    waivable=False,
)
INTEGRITY_SEQUENCE = Rule(
    "integrity.sequence",
    "error",
    "Rows of a log are missing",
    "The ids of an event log skip or repeat, or a row names a parent that is not there.",
    "Collect from a whole copy of the log. Use `scope` to narrow it, not an editor.",
    waivable=False,
)
INTEGRITY_SIGNATURE = Rule(
    "integrity.signature",
    "error",
    "A signature is bad",
    "A signed proof does not verify against its key, or its signer's id is not that key's.",
    "Restore the proof as it was signed.",
    waivable=False,
)
SOURCE_DAMAGED = Rule(
    "source.damaged",
    "warning",
    "Part of a source could not be read",
    "A line or record is torn, binary, wrongly shaped or over a limit. Reading goes on. What was lost may have "
    "been a failure, so the outcome is no pass until a later run of the whole suite passes.",
    "Copy the file again after the program that writes it has finished, or run the tests again.",
)
WAIVER_UNUSED = Rule(
    "waiver.unused",
    "warning",
    "A waiver covers nothing",
    "No finding matches this waiver, so it could only hide a later one.",
    "Remove it, or correct its rule, source or message.",
)
