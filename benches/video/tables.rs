//! The speeds and the verdicts, as Markdown.

use std::fmt;

use anyhow::Result;

#[derive(Default)]
pub struct Tables {
    speeds: String,
    verdicts: String,
}

impl Tables {
    pub fn row(
        &mut self,
        job: &str,
        program: &str,
        frames: u32,
        speed: &Result<f64>,
        ours: Option<f64>,
        picture: &str,
    ) {
        let cells: String = match speed {
            Ok(speed) => {
                let ratio: String = ours.map(|ours| format!("{:.2}×", ours / speed)).unwrap_or_default();
                format!("{frames} | {speed:.0} | {ratio} | {picture}")
            }
            Err(error) => format!("| unavailable | | {}", error.to_string().replace('|', "/")),
        };
        let row = format!("| {job} | {program} | {cells} |\n");
        eprint!("{row}");
        self.speeds += &row;
    }

    pub fn judge(&mut self, job: &str, against: &str, ours: f64, theirs: Option<f64>, target: f64) {
        let result: String = match theirs.map(|theirs| ours / theirs) {
            Some(ratio) => format!("{ratio:.2}× | {}", if ratio >= target { "met" } else { "**missed**" }),
            None => "| not measured".to_owned(),
        };
        self.verdicts += &format!("| {job} | ≥ {target}× {against} | {result} |\n");
    }
}

impl fmt::Display for Tables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "| Job | Program | Input frames | Frames a second | Ours ÷ theirs | PSNR, dB |")?;
        writeln!(f, "| --- | --- | --: | --: | --: | --- |\n{}", self.speeds)?;
        write!(f, "| Job | Target | Result | |\n| --- | --- | --: | --- |\n{}", self.verdicts)
    }
}
