//! The barriers that the source code has, whether or not anything records them.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// A barrier's call site.
#[derive(Debug)]
pub struct Site {
    pub name: String,
    pub why: String,
    pub file: PathBuf,
}

impl Site {
    /// Such a barrier is recorded only on a device with a transfer queue.
    pub fn moves_ownership(&self) -> bool {
        self.name.ends_with(".release") || self.name.ends_with(".acquire")
    }
}

/// Each file of Rust under `folder`, in order, without its comments.
fn files(folder: &Path) -> Vec<(PathBuf, String)> {
    let entries = fs::read_dir(folder).expect("run this from the root of the repository");
    let mut paths: Vec<PathBuf> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let read = |path: PathBuf| {
        if path.is_dir() {
            return files(&path);
        }
        let text: String = fs::read_to_string(&path).unwrap();
        vec![(path, text.lines().map(str::trim).filter(|line| !line.starts_with("//")).collect())]
    };
    paths
        .into_iter()
        .filter(|path| path.is_dir() || path.extension() == Some("rs".as_ref()))
        .flat_map(read)
        .collect()
}

pub fn barriers() -> Vec<Site> {
    let mut sites: Vec<Site> = Vec::new();
    for (file, code) in files(Path::new("src")) {
        let before: usize = sites.len();
        for literal in
            code.split("Barrier {").skip(1).filter(|rest| rest.trim_start().starts_with("name: \""))
        {
            let field = |key: &str| literal.split(key).nth(1).unwrap().split('"').next().unwrap().to_owned();
            sites.push(Site { name: field("name: \""), why: field("why: \""), file: file.clone() });
        }
        let reasons: usize = code.matches("why: \"").count();
        assert_eq!(
            sites.len() - before,
            reasons,
            "{}: a barrier starts with its name, as a literal",
            file.display()
        );
    }
    sites
}

#[test]
fn names_are_unique_and_can_be_typed() {
    let sites: Vec<Site> = barriers();
    assert!(sites.iter().any(|site| site.name == "ring.reuse"));
    for Site { name, .. } in &sites {
        assert_eq!(sites.iter().filter(|other| other.name == *name).count(), 1, "{name}");
        assert!(name.contains('.') && *name == afterimage::effects::params::normalize(name), "{name}");
    }
}

/// One that went round the recorder would be neither traced nor mutated. The timer's guards no
/// resource: it makes a software device write its timestamps in time.
#[test]
fn only_the_recorder_records_barriers() {
    let recording =
        files(Path::new("src")).into_iter().filter(|(_, code)| code.contains("cmd_pipeline_barrier"));
    let expected = ["src/gpu/timer.rs", "src/sync/recorder.rs"].map(Path::new);
    assert_eq!(recording.map(|(file, _)| file).collect::<Vec<PathBuf>>(), expected);
}
