//! Finding and reading the spec files.

use std::fs;
use std::path::Path;

use toolspec_codegen::load::Project;

use crate::{errors, model_of, rendered};

pub fn write(folder: &Path, path: &str, content: impl AsRef<[u8]>) {
    let path = folder.join(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

#[test]
fn specs_are_read_in_path_order_and_other_files_are_not() {
    let folder = tempfile::Builder::new()
        .prefix(".hidden")
        .tempdir()
        .unwrap();
    for (at, path) in ["admin/users.yaml", "admin.yml", "b.YAML"]
        .into_iter()
        .enumerate()
        .rev()
    {
        write(
            folder.path(),
            path,
            format!("toolspec: 1\ntools: {{ t{at}: }}"),
        );
    }
    for path in [
        "._b.yaml",
        "#b.yaml",
        "b.yaml~",
        "b.yaml.swp",
        ".git/a.yaml",
        "README.md",
    ] {
        write(folder.path(), path, [0xff]);
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink("nowhere", folder.path().join(".#b.yaml")).unwrap();

    let model = model_of(Project::load(folder.path()));
    let traits: Vec<_> = model
        .tools
        .iter()
        .map(|it| (&*it.name, &*model.groups[it.group].ident))
        .collect();
    assert_eq!(
        traits,
        [
            ("t0", "AdminUsersTools"),
            ("t1", "AdminTools"),
            ("t2", "BTools")
        ]
    );

    let alone = model_of(Project::load(&folder.path().join("admin/users.yaml")));
    assert_eq!(alone.groups[0].ident, "UsersTools");
}

#[test]
fn a_missing_or_empty_folder_is_an_error_that_names_it() {
    let folder = tempfile::tempdir().unwrap();
    for path in [folder.path(), &folder.path().join("specs")] {
        let project = Project::load(path);
        assert_eq!(errors(&project), ["no-specs"]);
        assert!(rendered(&project).contains(path.to_str().unwrap()));
    }
}

#[test]
fn a_file_that_cannot_be_read_does_not_hide_the_others_mistakes() {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "a.yaml", b"toolspec: 1\n# caf\xe9\n");
    write(folder.path(), "b.yaml", vec![b'#'; (16 << 20) + 1]);
    write(folder.path(), "c.yaml", "toolspec: 1\ntypes: { A: Nope }");
    let project = Project::load(folder.path());
    assert_eq!(
        errors(&project),
        ["unreadable-file", "limit-exceeded", "unknown-type"]
    );
    let shown = rendered(&project);
    assert!(
        shown.contains("a.yaml:2:6") && shown.contains("16 MiB"),
        "{shown}"
    );
}

#[cfg(unix)]
#[test]
fn a_link_to_nowhere_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink("nowhere", folder.path().join("a.yaml")).unwrap();
    assert_eq!(errors(&Project::load(folder.path())), ["unreadable-file"]);
}
