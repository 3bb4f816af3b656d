//! The results, as Markdown and as JSON.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::Result;
use serde_json::{Map, Value, json};

pub struct Report {
    folder: PathBuf,
    markdown: String,
    json: Map<String, Value>,
}

impl Report {
    pub fn new(folder: &Path, device: &str) -> Result<Self> {
        fs::create_dir_all(folder)?;
        let json = Map::from_iter([("device".to_owned(), device.into())]);
        Ok(Self { folder: folder.to_owned(), markdown: format!("# Benchmarks on {device}\n"), json })
    }

    /// Where a picture called `name` goes.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    pub fn fact(&mut self, name: &str, value: f64) {
        self.markdown += &format!("\n{name}: {}\n", figure(value));
        self.data(name, value.into());
    }

    /// Adds to the JSON alone.
    pub fn data(&mut self, name: &str, value: Value) {
        self.json.insert(name.to_owned(), value);
    }

    pub fn table(&mut self, title: &str, headings: &[impl AsRef<str>], rows: &[Vec<String>]) {
        let headings: Vec<&str> = headings.iter().map(AsRef::as_ref).collect();
        self.markdown +=
            &format!("\n## {title}\n\n| {} |\n|{}\n", headings.join(" | "), " --- |".repeat(headings.len()));
        self.markdown.extend(rows.iter().map(|row| format!("| {} |\n", row.join(" | "))));
        self.data(title, json!({ "headings": headings, "rows": rows }));
    }

    pub fn finish(self) -> Result<()> {
        fs::write(self.path("results.md"), &self.markdown)?;
        fs::write(self.path("results.json"), serde_json::to_string_pretty(&self.json)?)?;
        println!("\n{}\nTables, JSON and pictures are in {}", self.markdown, self.folder.display());
        Ok(())
    }
}

/// About three significant digits.
pub fn figure(value: f64) -> String {
    let decimals: usize = [100.0, 10.0].iter().filter(|&&bound| value.abs() < bound).count();
    format!("{value:.decimals$}")
}
