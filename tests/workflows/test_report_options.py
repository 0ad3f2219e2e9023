"""Which settings a bundle in a folder is collected under."""

from reporter.workflows.report import options_for


def test_what_either_folder_masks_is_masked(tmp_path, monkeypatch):
    for name in ("here", "there"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "reporter.yaml").write_text(f"redact:\n  replace: {{{name}-corp: company}}\n")
    monkeypatch.chdir(tmp_path / "here")
    assert options_for(tmp_path / "there").redact.replace.keys() == {"here-corp", "there-corp"}


def test_a_folder_without_settings_takes_nothing_away(tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    (tmp_path / "here/reporter.yaml").write_text("redact:\n  keep_env: [TZ]\n")
    monkeypatch.chdir(tmp_path / "here")
    assert options_for(tmp_path / "there").redact.keep_env == ["TZ"]
