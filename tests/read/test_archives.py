import gzip
import io
import json
import zipfile

import pytest

from proctor_site import InvalidFile, build
from proctor_site.read import archives
from proctor_site.testing import make_run
from proctor_site.text import source_file
from support.needs import ROOT

RUN, OTHER = (json.dumps(make_run({"a": "yes"}, model=name, backend=name)).encode() for name in ("one", "two"))


def zipped(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return packed.getvalue()


@pytest.fixture
def read(project):
    def reading(files, named=None, **arguments):
        (project / "runs").mkdir(exist_ok=True)
        for name, data in files.items():
            (project / "runs" / name).write_bytes(data)
        return build(project / "runs" / (named or ""), None, **arguments)

    return reading


@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("x.proctor.json.gz", gzip.compress(RUN)),
        ("unpacked-by-a-browser.proctor.json.gz", RUN),
        ("renamed.GZ", gzip.compress(RUN[:50]) + gzip.compress(RUN[50:])),
        ("Farm.ZIP", zipped({"Pixel-35-en-portrait/artifacts/sdcard/x.proctor.json": RUN, "logcat": b"\0log"})),
        ("windows.zip", zipped({"runs\\": b"", "runs\\x.proctor.json": RUN}, zipfile.ZIP_STORED)),
        ("dots.zip", zipped({"../x.proctor.json": RUN, "/y.proctor.json": RUN, "./z.proctor.json": RUN})),
        ("mac.zip", zipped({"x.proctor.json": RUN, "__MACOSX/._x.proctor.json": b"\0", ".old/y.proctor.json": OTHER})),
        ("site.zip", zipped({"x.proctor.json": RUN, "site/.proctor-site": b"", "site/y.proctor.json": OTHER})),
        ("nested.zip", zipped({"inner.zip": zipped({"x.proctor.json.gz": gzip.compress(RUN)})})),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_an_archive_reads_like_what_is_in_it(read, project, name, data, named):
    report = read({name: data}, name if named else None)
    assert ([run.variant.model for run in report.runs], report.warnings) == (["one"], ())
    assert [path.name for path in project.rglob("*") if path.is_file()] == [name]


def test_a_packed_copy_is_the_same_run(read):
    assert len(read({"x.proctor.json": RUN, "x.zip": zipped({"x.proctor.json": RUN})}).runs) == 1


def test_a_sheet_finds_its_toml_in_the_archive(read):
    folder = ROOT / "examples/review-sheets/sheets"
    packed = read({"sheets.zip": zipped({f"sheets/{each.name}": each.read_bytes() for each in folder.iterdir()})})
    assert [run.id for run in packed.runs] == [run.id for run in build(folder, None).runs]


def test_other_tools_files_are_read_from_a_zip(read, shared):
    files = [shared / "other-tools" / each for each in ("inspect/small-v1-epochs3.eval", "promptfoo/edges.json")]
    packed = read({"tools.zip": zipped({each.name: each.read_bytes() for each in files})})
    assert [run.id for run in packed.runs] == [run.id for run in build(files, None).runs]


def test_a_bad_run_in_an_archive_is_named_and_can_be_skipped(read):
    files = {"farm.zip": zipped({"a/bad.proctor.json": RUN[:200], "good.proctor.json": RUN})}
    with pytest.raises(InvalidFile, match=r"farm\.zip.a.bad\.proctor\.json: "):
        read(files)
    assert [each.file for each in read(files, skip_invalid=True).skipped] == ["bad.proctor.json"]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("runs.tar.gz", gzip.compress(b"\0" * 1024), "not read"),
        ("a.zip", zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped({})})})}), "within 3 others"),
        ("x.zip", zipped({"Tests.xcresult/Info.plist": b"<plist/>"}), "xcresulttool"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_an_archive_that_cannot_be_read_is_in_the_headline(read, name, data, cause):
    report = read({"x.proctor.json": RUN, name: data})
    assert [cause in each for each in report.warnings] == [True]
    assert "may hold a run" in report.gate.summary


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("half.zip", zipped({"y.proctor.json": OTHER})[:300], "cannot be unpacked"),
        ("y.proctor.json.gz", gzip.compress(OTHER)[:-20], "cannot be unpacked"),
        ("bzip.zip", zipped({"y.proctor.json": OTHER}, zipfile.ZIP_BZIP2), "Deflate"),
        ("flipped.zip", zipped({"y.proctor.json": OTHER}, zipfile.ZIP_STORED).replace(b"two", b"owt"), "CRC"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_named_archive_that_is_damaged_is_an_error(read, name, data, cause):
    with pytest.raises(InvalidFile, match=cause):
        read({name: data}, name)


def test_the_limits_apply_to_the_unpacked_bytes(read, monkeypatch):
    monkeypatch.setattr(source_file, "MAX_FILE_BYTES", 100_000)
    monkeypatch.setattr(archives, "MAX_GROWTH_BYTES", 1_000_000)
    padded = RUN + b" " * 200_000
    assert read({"video.zip": zipped({"x.proctor.json": RUN, "video.mp4": b"\0" * 200_000})}, "video.zip").runs
    for name, data in {
        "x.proctor.json.gz": gzip.compress(padded),
        "one.zip": zipped({"x.proctor.json": padded}),
        "many.zip": zipped({f"{number}.log": b" " * 90_000 for number in range(20)}),
        "gzips.zip": zipped({f"{number}.proctor.json.gz": gzip.compress(RUN + b" " * 90_000) for number in range(20)}),
    }.items():
        with pytest.raises(InvalidFile, match="the limit is"):
            read({name: data}, name)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped({"y.proctor.json": OTHER})[:300], "cannot be unpacked"),
        (b"", "cannot be unpacked"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
    ],
    ids=["cut short", "empty", "pointer"],
)
def test_a_damaged_archive_stops_the_build_also_in_a_baseline(read, project, data, cause):
    with pytest.raises(InvalidFile, match=rf"night\.zip: .*{cause}"):
        read({"x.proctor.json": RUN, "night.zip": data})
    (project / "runs").rename(project / "old")
    with pytest.raises(InvalidFile, match=rf"cannot be read in full.\nnight\.zip: .*{cause}"):
        read({"x.proctor.json": RUN}, baseline=project / "old")
