//! Keeps the tables and the diagram of `docs/synchronization.md` equal to the trace.
//!
//! A comment in the page says what the table after it holds. `UPDATE_DOCS=1` rewrites them.

use std::{collections::BTreeSet, fs};

use afterimage::{
    Access, Stage,
    sync::{Event, Scope},
};
use serde_json::{Value, json};

use crate::{
    has_transfer_queue, layer_sees_hazards,
    mutation::{scenario, survivors::SURVIVORS},
    program::{Program, barriers, events, frames},
    skip, source,
};

const PAGE: &str = "docs/synchronization.md";
const DIAGRAM: &str = "docs/images/synchronization.svg";
const START: &str = "<!-- table: ";
const END: &str = "<!-- end -->";

#[test]
fn the_page_is_true_to_the_trace() {
    let Some(program) = Program::with_display().filter(|_| layer_sees_hazards() && !has_transfer_queue())
    else {
        return skip("checking the page, which needs Xvfb, a new layer and a device with one queue");
    };
    let mut writer = Writer { program, tabled: BTreeSet::new() };
    let old: String = fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    let mut pieces = old.split(START);
    let mut page: String = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let ((recipe, _), (_, rest)) = piece.split_once(" -->").zip(piece.split_once(END)).unwrap();
        page += &format!("{START}{recipe} -->\n{}{END}{rest}", writer.follow(recipe));
    }
    let missing: Vec<String> = source::barriers()
        .into_iter()
        .map(|site| site.name)
        .filter(|name| !writer.tabled.contains(name))
        .collect();
    assert!(missing.is_empty(), "{PAGE} has no table for {missing:?}");

    let drawing = page
        .lines()
        .find_map(|line| line.strip_prefix("afterimage trace ")?.strip_suffix(&format!(" > {DIAGRAM}")));
    let diagram: String = writer.program.text(drawing.expect("the page gives the diagram's command"));
    for (file, wanted) in [(PAGE, &page), (DIAGRAM, &diagram)] {
        if std::env::var_os("UPDATE_DOCS").is_some() {
            fs::write(file, wanted).unwrap();
        }
        let found: String = fs::read_to_string(file).unwrap();
        let difference = found.lines().zip(wanted.lines()).find(|(found, wanted)| found != wanted);
        assert!(
            found.lines().eq(wanted.lines()),
            "{file} is out of date; run this with UPDATE_DOCS=1. {difference:#?}"
        );
    }
}

struct Writer {
    program: Program,
    /// The barriers that have a row.
    tabled: BTreeSet<String>,
}

impl Writer {
    fn follow(&mut self, recipe: &str) -> String {
        match recipe.split_once(" of ").unwrap_or((recipe, "")) {
            ("frame", arguments) => self.frame(arguments),
            ("survivors", _) => survivors(),
            ("ownership", _) => {
                let sites: Vec<source::Site> =
                    source::barriers().into_iter().filter(source::Site::moves_ownership).collect();
                self.tabled.extend(sites.iter().map(|site| site.name.clone()));
                table(["Barrier", "Why"], sites.into_iter().map(|site| [code(&site.name), site.why]))
            }
            (prefixes, "a host") => self.barriers(prefixes, hosts_barriers().iter(), None),
            (prefixes, arguments) => {
                self.barriers(prefixes, barriers(&self.program.timeline(arguments)), Some(arguments))
            }
        }
    }

    /// The last frame of a run, without what depends on the clock or on the display's choice of image.
    fn frame(&self, arguments: &str) -> String {
        let timeline: Value = self.program.timeline(arguments);
        let has_scene = |frame: &&Value| events(frame).iter().any(|event| event["name"] == "scene");
        let frame: &Value = frames(&timeline).iter().rfind(has_scene).unwrap();
        let row = |event: &Value| -> Option<[String; 3]> {
            let (kind, name) = (text(&event["event"]), event["name"].as_str().unwrap_or_default());
            let semaphores = |verb: &str, key: &str| -> Vec<String> {
                let one = |used: &Value| {
                    format!("{verb} `{}` at `{}`", unnumbered(&used["semaphore"]), text(&used["stages"]))
                };
                event[key].as_array().unwrap().iter().map(one).collect()
            };
            Some(match kind {
                _ if name.contains("glyphs") => return None,
                "barrier" => [code(name), unnumbered(&event["resource"]).to_owned(), layouts(event)],
                "pass" => [format!("**{name}**"), String::new(), String::new()],
                "submit" => [
                    "*submit*".to_owned(),
                    [semaphores("wait for", "waits"), semaphores("signal", "signals")].concat().join("<br>"),
                    String::new(),
                ],
                "acquire" | "present" => [format!("*{kind}*"), "swapchain image".to_owned(), String::new()],
                _ => return None,
            })
        };
        table(["Barrier, **pass** or *call*", "On", "Layout"], events(frame).iter().filter_map(row))
    }

    /// A row for the first use of each barrier whose name has one of `prefixes`. The command is tried.
    fn barriers<'a>(
        &mut self,
        prefixes: &str,
        barriers: impl Iterator<Item = &'a Value>,
        arguments: Option<&str>,
    ) -> String {
        let (mut rows, mut example): (Vec<[String; 4]>, Option<String>) = Default::default();
        for barrier in barriers {
            let name: &str = text(&barrier["name"]);
            if !prefixes.split(' ').any(|prefix| name.starts_with(prefix))
                || !self.tabled.insert(name.to_owned())
            {
                continue;
            }
            if let Some(command) = arguments.map(|arguments| format!("{arguments} --break {name}")) {
                let survives: bool = Scope::BOTH
                    .iter()
                    .all(|&scope| SURVIVORS.iter().any(|survivor| survivor.covers(name, scope, "")));
                assert_eq!(self.program.breaks(&command), !survives, "{command}");
                example.get_or_insert(format!("\n```sh\nafterimage trace {command}\n```\n"));
            }
            let first: String =
                [code(name), layouts(barrier)].join("<br>").trim_end_matches("<br>").to_owned();
            rows.push([
                first,
                end(&barrier["source"]),
                end(&barrier["destination"]),
                text(&barrier["why"]).to_owned(),
            ]);
        }
        assert!(!rows.is_empty(), "no barrier starts with {prefixes}");
        table(["Barrier", "Producer", "Consumer", "Why"], rows) + &example.unwrap_or_default()
    }
}

fn survivors() -> String {
    let rows = SURVIVORS.iter().map(|survivor| {
        let barriers: Vec<String> = survivor.barriers.iter().map(|name| code(name)).collect();
        let scopes: String = if let [one] = survivor.scopes { one.to_string() } else { "both".to_owned() };
        [
            barriers.join(", "),
            scopes,
            survivor.only.map_or("always", |(words, _)| words).to_owned(),
            survivor.reason.to_owned(),
        ]
    });
    table(["Barrier", "Scope", "Survives", "Why it stays"], rows)
}

/// The barriers on images that a host lends, which the program never does, in the shape of its JSON.
fn hosts_barriers() -> Vec<Value> {
    let end = |access: Access| {
        let [stages, mask, layout] =
            [format!("{:?}", access.stage), format!("{:?}", access.mask), format!("{:?}", access.layout)];
        json!({ "stages": stages, "access": mask, "layout": layout })
    };
    let scenarios =
        scenario::plumbing().into_iter().chain([scenario::alone("velocity-blur", Stage::Fragment)]);
    let barrier = |event: Event| {
        let Event::Barrier { name, why, from, to, .. } = event else { return None };
        Some(
            json!({ "name": name, "why": why, "source": end(Access { mask: from.writes(), ..from }), "destination": end(to) }),
        )
    };
    scenarios.flat_map(|scenario| scenario.events().unwrap()).filter_map(barrier).collect()
}

fn table<const N: usize>(headings: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let top = [headings, ["---"; N]].map(|row| row.map(str::to_owned));
    top.into_iter().chain(rows).map(|row| format!("| {} |\n", row.join(" | "))).collect()
}

/// Stages, and then accesses, in words that can wrap.
fn end(end: &Value) -> String {
    let [stages, access] = ["stages", "access"].map(|key| words(&end[key]));
    if matches!(&*access, "" | "none") { stages } else { format!("{stages}: *{access}*") }
}

fn layouts(barrier: &Value) -> String {
    match ["source", "destination"]
        .map(|end| Some(&barrier[end]["layout"]).filter(|layout| !layout.is_null()).map(words))
    {
        [Some(old), Some(new)] if old != new => format!("{old} → {new}"),
        [Some(kept), _] => format!("stays {kept}"),
        _ => String::new(),
    }
}

fn words(flags: &Value) -> String {
    text(flags)
        .replace("_OPTIMAL", "")
        .replace("_KHR", "")
        .replace(" |", ",")
        .replace('_', " ")
        .to_lowercase()
}

fn unnumbered(name: &Value) -> &str {
    text(name).trim_end_matches(|c: char| c.is_ascii_digit() || " #".contains(c))
}

fn code(name: &str) -> String {
    format!("`{name}`")
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}
