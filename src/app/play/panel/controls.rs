//! A control for each kind of parameter. Values come and go as the command line's text.

use egui::{
    Align, ComboBox, Label, Layout, RichText, Sense, Slider, SliderClamping, TextEdit, Ui,
    emath::format_with_decimals_in_range, vec2,
};

use super::theme;
use crate::effects::{
    Param, Preset,
    params::{Kind, Rgb, Value},
};

const LABEL_WIDTH: f32 = 84.0;
/// Room for a slider's number.
const NUMBER_WIDTH: f32 = 62.0;
/// A range that spans more than this gets a logarithmic slider, because small values matter most.
const WIDE_RANGE: f64 = 9.0;
/// What an optional number starts from when it is switched on.
const FIRST_NUMBER: f64 = 0.25;

/// Returns the new value, if the user has changed it.
pub(super) fn show(ui: &mut Ui, param: &Param) -> Option<String> {
    let row = |ui: &mut Ui| {
        let help: String = format!("{}\nDouble-click for the default.", param.help);
        let reset: bool =
            label(ui, &param.key, param.value != param.default).on_hover_text(help).double_clicked();
        control(ui, param).or_else(|| reset.then(|| param.default.clone()))
    };
    ui.push_id(&param.key, |ui| ui.add_enabled_ui(param.overridden_by.is_none(), |ui| ui.horizontal(row)))
        .inner
        .inner
        .inner
}

/// Returns the preset that the user has chosen.
pub(super) fn presets(ui: &mut Ui, presets: &[Preset]) -> Option<&'static str> {
    let names: Vec<&'static str> = presets.iter().map(|preset| preset.name).collect();
    let row = |ui: &mut Ui| {
        label(ui, "preset", false);
        menu(ui, "choose…", &names, ui.available_width())
    };
    (!names.is_empty()).then(|| ui.horizontal(row).inner)?
}

fn label(ui: &mut Ui, text: &str, changed: bool) -> egui::Response {
    let text = RichText::new(text).color(if changed { theme::TEXT } else { theme::MUTED });
    let cell = |ui: &mut Ui| {
        ui.set_min_width(LABEL_WIDTH);
        ui.add(Label::new(text).truncate().sense(Sense::click()))
    };
    ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, 22.0), Layout::left_to_right(Align::Center), cell).inner
}

fn control(ui: &mut Ui, param: &Param) -> Option<String> {
    match param.kind {
        Kind::Integer | Kind::Number => number(ui, param),
        Kind::OptionalNumber => match switch(ui, !param.value.is_empty()) {
            Some(true) => {
                Some(param.range.map_or(FIRST_NUMBER, |[least, most]| FIRST_NUMBER.clamp(least, most)).text())
            }
            Some(false) => Some(String::new()),
            None => number(ui, param),
        },
        Kind::Switch => switch(ui, param.value == "true").map(|on| on.text()),
        Kind::Keyword(keywords) => menu(ui, &param.value, keywords, ui.available_width()).map(str::to_owned),
        Kind::KeywordOrList(keywords) => keyword_or_text(ui, &param.value, keywords, "or 1/2/4"),
        Kind::KeywordOrFile(keywords) => keyword_or_text(ui, &param.value, keywords, "or a file"),
        Kind::Colour => colour(ui, &param.value),
        Kind::Colours => ui.horizontal_wrapped(|ui| colours(ui, &param.value)).inner,
        Kind::File => text(ui, &param.value, "a file's path"),
    }
}

fn switch(ui: &mut Ui, mut on: bool) -> Option<bool> {
    ui.add(egui::Checkbox::without_text(&mut on)).changed().then_some(on)
}

fn number(ui: &mut Ui, param: &Param) -> Option<String> {
    let mut value: f64 = param.value.parse().ok()?;
    let Some([least, most]) = param.range else {
        return ui.add(egui::DragValue::new(&mut value).speed(0.01)).changed().then(|| value.text());
    };
    ui.spacing_mut().slider_width = (ui.available_width() - NUMBER_WIDTH).max(0.0);
    ui.spacing_mut().button_padding.x = 2.0;
    let slider =
        Slider::new(&mut value, least..=most).logarithmic(most - least > WIDE_RANGE).smallest_positive(0.05);
    let text = |number: f64, _| {
        format_with_decimals_in_range(number, if number.abs() < 100.0 { 2..=3 } else { 0..=1 })
    };
    let slider = if param.kind == Kind::Integer {
        slider.integer()
    } else {
        slider.custom_formatter(text).max_decimals(4)
    };
    // A number that is typed goes to the effect as it is, which says why if it is out of range.
    let changed: bool = ui.add(slider.clamping(SliderClamping::Never).update_while_editing(false)).changed();
    changed.then(|| value.text())
}

fn menu(ui: &mut Ui, shown: &str, choices: &[&'static str], width: f32) -> Option<&'static str> {
    let list = |ui: &mut Ui| {
        let clicked =
            choices.iter().filter(|&&choice| ui.selectable_label(choice == shown, choice).clicked());
        clicked.fold(None, |_, &choice| Some(choice))
    };
    ComboBox::from_id_salt("menu").selected_text(shown).width(width).truncate().show_ui(ui, list).inner?
}

fn keyword_or_text(ui: &mut Ui, value: &str, keywords: &[&'static str], hint: &str) -> Option<String> {
    let (keyword, other) = if keywords.contains(&value) { (value, "") } else { ("", value) };
    let chosen: Option<&str> = menu(ui, keyword, keywords, 0.55 * ui.available_width());
    text(ui, other, hint).or(chosen.map(str::to_owned))
}

/// The text counts once the user leaves the field, so that half a path is never opened.
fn text(ui: &mut Ui, value: &str, hint: &str) -> Option<String> {
    let id = ui.id().with("draft");
    let mut draft: String = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| value.to_owned());
    let field = ui.add(TextEdit::singleline(&mut draft).hint_text(hint).desired_width(ui.available_width()));
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, draft.clone()));
    }
    let abandoned: bool = ui.input(|input| input.key_pressed(egui::Key::Escape));
    (field.lost_focus() && !abandoned && draft != value).then(|| draft.trim().to_owned())
}

fn colour(ui: &mut Ui, value: &str) -> Option<String> {
    let mut rgb = Rgb::default();
    rgb.set(value).ok()?;
    ui.spacing_mut().interact_size.x = 28.0;
    ui.color_edit_button_srgb(&mut rgb.0).changed().then(|| rgb.text())
}

fn colours(ui: &mut Ui, value: &str) -> Option<String> {
    let mut list: Vec<String> = value.split_terminator('/').map(str::to_owned).collect();
    for entry in &mut list {
        if let Some(picked) = colour(ui, entry) {
            *entry = picked;
        }
    }
    if ui.button("+").clicked() {
        list.push(Rgb([255; 3]).text());
    }
    if !list.is_empty() && ui.button("−").clicked() {
        list.pop();
    }
    Some(list.join("/")).filter(|joined| joined != value)
}
