use super::*;

fn artifacts(files: &[(&str, &str)]) -> Artifacts {
    files
        .iter()
        .map(|&(path, text)| (path.into(), text.into()))
        .collect()
}

#[test]
fn removes_only_what_it_wrote() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("generated");
    let first = artifacts(&[("a/old.json", "1"), ("kept.json", "2")]);
    Plan::new(&folder, &first).apply(None).unwrap();
    fs::write(folder.join("notes.txt"), "mine").unwrap();
    fs::write(root.path().join("outside"), "mine").unwrap();
    fs::write(folder.join(MANIFEST), "a/old.json\n../outside\nkept.json\n").unwrap();

    let second = artifacts(&[("kept.json", "2")]);
    let plan = Plan::new(&folder, &second);
    assert_eq!(
        plan.stale(),
        [folder.join(MANIFEST), folder.join("a/old.json")]
    );
    plan.apply(None).unwrap();

    assert!(!folder.join("a").exists());
    assert!(folder.join("notes.txt").exists() && root.path().join("outside").exists());
    assert!(Plan::new(&folder, &second).stale().is_empty());
}

#[test]
fn a_checkout_with_windows_line_ends_is_up_to_date() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(MANIFEST), "a.json\r\n").unwrap();
    fs::write(folder.path().join("a.json"), "[\r\n1]\r\n").unwrap();
    let stale = |text| Plan::new(folder.path(), &artifacts(&[("a.json", text)])).stale();
    assert!(stale("[\n1]\n").is_empty());
    assert_eq!(stale("[\n2]\n"), [folder.path().join("a.json")]);
}

#[test]
fn a_failed_write_leaves_the_folder_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    Plan::new(folder, &artifacts(&[("a.json", "old")]))
        .apply(None)
        .unwrap();
    fs::write(folder.join("z"), "a file where a folder should go").unwrap();

    let next = artifacts(&[("a.json", "new"), ("z/b.json", "new")]);
    let error = Plan::new(folder, &next).apply(None).unwrap_err();

    assert!(error.to_string().contains("b.json"), "{error}");
    assert_eq!(fs::read_to_string(folder.join("a.json")).unwrap(), "old");
    assert_eq!(fs::read_dir(folder).unwrap().count(), 3);
}

#[test]
fn a_file_that_it_did_not_write_is_neither_replaced_nor_removed() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
    fs::write(folder.join("README.md"), "mine").unwrap();

    let files = artifacts(&[("README.md", "generated"), ("a.json", "1")]);
    for _ in 0..2 {
        let foreign = Plan::new(folder, &files).apply(None).unwrap();
        assert_eq!(foreign, [ForeignFile(folder.join("README.md"))]);
        assert_eq!([read("README.md"), read("a.json")], ["mine", "1"]);
    }
    assert_eq!(
        Plan::new(folder, &files).stale(),
        [folder.join("README.md")]
    );

    let fewer = artifacts(&[("a.json", "2")]);
    assert_eq!(Plan::new(folder, &fewer).apply(None).unwrap(), []);
    assert_eq!([read("README.md"), read("a.json")], ["mine", "2"]);
}

#[test]
fn a_lost_manifest_comes_back() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, files) = (folder.path(), artifacts(&[("a.json", "1")]));
    fs::write(folder.join("a.json"), "1").unwrap();
    assert_eq!(Plan::new(folder, &files).apply(None).unwrap(), []);
    assert_eq!(fs::read(folder.join(MANIFEST)).unwrap(), b"a.json\n");
}

#[test]
fn builds_that_run_at_once_leave_the_files_of_one() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::thread::scope(|scope| {
        for build in ["a", "b", "c", "d"] {
            scope.spawn(move || {
                let own = format!("{build}/own.json");
                let files = artifacts(&[(&own, build), ("shared.json", build)]);
                for _ in 0..50 {
                    assert_eq!(Plan::new(folder, &files).apply(None).unwrap(), []);
                }
            });
        }
    });
    let last = fs::read_to_string(folder.join("shared.json")).unwrap();
    let entries = walkdir::WalkDir::new(folder)
        .min_depth(1)
        .sort_by_file_name();
    let left: Vec<_> = entries
        .into_iter()
        .map(|it| it.unwrap().into_path())
        .collect();
    let expected = [MANIFEST, &last, &format!("{last}/own.json"), "shared.json"];
    assert_eq!(left, expected.map(|it| folder.join(it)));
}

#[cfg(unix)]
#[test]
fn nothing_is_removed_through_a_link() {
    let root = tempfile::tempdir().unwrap();
    let (folder, mine) = (root.path().join("generated"), root.path().join("mine"));
    fs::create_dir(&folder).unwrap();
    fs::create_dir(&mine).unwrap();
    fs::write(mine.join("go.mod"), "mine").unwrap();
    std::os::unix::fs::symlink(&mine, folder.join("go")).unwrap();
    fs::write(folder.join(MANIFEST), "go/go.mod\n").unwrap();

    let files = artifacts(&[("a.json", "1")]);
    Plan::new(&folder, &files).apply(None).unwrap();
    assert!(mine.join("go.mod").exists());
}

#[test]
fn files_get_ordinary_permissions() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, files) = (folder.path(), artifacts(&[("a.json", "1")]));
    Plan::new(folder, &files).apply(None).unwrap();
    fs::write(folder.join("ordinary"), "").unwrap();
    let permissions = |name| folder.join(name).metadata().unwrap().permissions();
    assert_eq!(permissions("a.json"), permissions("ordinary"));
}

#[test]
fn the_staged_files_of_a_killed_build_are_removed() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, files) = (folder.path(), artifacts(&[("a/b.json", "1")]));
    let left = stage(&folder.join("a/b.json"), "", None).unwrap().keep();
    Plan::new(folder, &files).apply(None).unwrap();
    assert!(!left.unwrap().exists());
}
