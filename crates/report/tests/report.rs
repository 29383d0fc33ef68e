//! Tests of the public interface.

use base64::prelude::{BASE64_STANDARD, Engine};
use gaborface_eval::{Histograms, Interval, Roc};
use gaborface_report::{Axis, Bars, Cell, HeatMap, Picture, Plot, Report, ReportError, Table};
use gaborface_tensor::{Image, Matrix, Size};

fn between<'a>(text: &'a str, start: &str, end: char) -> &'a str {
    text.split_once(start).unwrap().1.split(end).next().unwrap()
}

#[test]
fn users_text_stays_text_everywhere() {
    let text = "\"><script>";
    let mut table = Table::new(text, [text]);
    table.row([Cell::from(text).remark(text)]).note(text);
    let image = Image::filled(Size::new(1, 1), 0);
    let mut report = Report::new(text);
    report.notice(text).heading(text).paragraph(text).preformatted(text).table(&table);
    report.plot(&Plot::new(text, Axis::linear(text), Axis::linear(text)).line(text, [(0.0, 0.0)]));
    report.bars(&Bars::new(text, text, [(text, 1.0)]));
    report.heat_map(&HeatMap::new(text, [text], [text], Matrix::zeros(1, 1).view()).unwrap());
    let page = report.pictures(text, &[Picture::grey(text, image.view()).unwrap()]).to_string();
    assert!(!page.contains("<script") && !page.contains("://"));
    assert_eq!(page.matches("&quot;&gt;&lt;script&gt;").count(), 25);
}

#[test]
fn a_table_prints_aligned_and_as_markdown() {
    let mut table = Table::new("Rates", ["Name", "VR"]);
    let best = Cell::percent(0.9999).interval(Interval { low: 0.9, high: 1.0 }).strong(true);
    table.row(["李|\x1b".into(), best]);
    table.row(["b".into(), Cell::percent(0.05).remark("published 94.16")]);
    table.row(["c"]).note("*Note*");
    let text = "Rates\n\nName                       VR\n----  -----------------------\n\
                李|   99.99 (90.0–100.0)\nb       5.0 (published 94.16)\nc\n\n*Note*\n";
    assert_eq!(table.to_string(), text);
    let markdown = "**Rates**\n\n| Name | VR |\n| --- | ---: |\n| 李\\|  | **99.99** (90.0–100.0) |\n\
                    | b | 5.0 (published 94.16) |\n| c |  |\n\n\\*Note\\*\n";
    assert_eq!(table.to_markdown(), markdown);
}

#[test]
fn a_line_lands_where_its_axes_say() {
    let plot = Plot::new("", Axis::percent("").log(), Axis::linear(""));
    let plot = plot.line("", [(0.0, 1.0), (0.01, 0.0), (0.1, 0.4), (1.0, 1.0)]);
    let page = Report::new("").plot(&plot).to_string();
    assert_eq!(between(&page, " d=\"M", '"'), "0,2000 1000,1200 2000,0");
    assert!([">1%<", ">10%<", ">100%<", ">0.4<"].iter().all(|tick| page.contains(tick)));
}

#[test]
fn a_large_roc_makes_a_small_page() {
    let mut random = fastrand::Rng::with_seed(0);
    let mut scores =
        |shift: f32| (0..50_000).map(|_| random.f32() + random.f32() + shift).collect::<Vec<_>>();
    let roc = Roc::new(&scores(0.7), &scores(0.0)).unwrap();
    let page = Report::new("").plot(&Plot::roc("", [("", &roc)])).to_string();
    assert!((1000..10_000).contains(&between(&page, " d=\"M", '"').len()));
}

#[test]
fn a_roc_does_not_rise_for_failures_to_acquire() {
    let roc = Roc::new(&[1.0, f32::NEG_INFINITY], &[0.0; 10]).unwrap();
    let page = Report::new("").plot(&Plot::roc("", [("", &roc)])).to_string();
    assert!(page.contains(">50%<") && !page.contains(">60%<"));
}

#[test]
fn degenerate_data_gives_a_clean_page() {
    let mut report = Report::new("");
    for values in
        [&[][..], &[0.0], &[1.0, 1.0], &[f64::NAN, f64::INFINITY], &[-3e38, 1e-30], &[1e-9, 2e-9]]
    {
        for axis in [Axis::linear(""), Axis::count(""), Axis::percent("").log()] {
            report.plot(
                &Plot::new("", axis.clone(), axis)
                    .line("", values.iter().map(|&value| (value, value))),
            );
        }
        report.bars(&Bars::new("", "", values.iter().map(|&value| ("", value))));
    }
    report.plot(&Plot::roc("", [("", &Roc::new(&[0.5], &[0.5]).unwrap())]));
    let page = report
        .plot(&Plot::histograms("", &Histograms::new(&[0.5], &[0.5], 9).unwrap()))
        .to_string();
    assert!(!page.contains("NaN") && !page.contains("inf"));
}

#[test]
fn pictures_hold_the_right_pixels() {
    let pixels = |picture: Result<Picture, ReportError>| {
        let page = Report::new("").pictures("", &[picture.unwrap()]).to_string();
        let png = BASE64_STANDARD.decode(between(&page, "base64,", '"')).unwrap();
        image::load_from_memory(&png).unwrap().into_bytes()
    };
    let image = Image::new(vec![-1.0, 0.0, 4.0], Size::new(3, 1)).unwrap();
    assert_eq!(pixels(Picture::scaled("", image.view())), [0, 51, 255]);
    let heat = Matrix::from_rows([[1.0, 0.0, -1.0]]).unwrap();
    let tinted = pixels(Picture::overlay("", image.view(), heat.view(), -1.0..=1.0));
    assert_eq!(tinted, [0, 77, 153, 51, 51, 51, 255, 179, 102]);
    assert_eq!(Picture::grey("", Image::default().view()), Err(ReportError::Empty));
}

#[test]
fn figures_for_a_paper_keep_text_as_text() {
    let text = "=<b>\\x_1%,\"\u{1}";
    let mut table = Table::new("../Rates", ["Name", "VR"]);
    let rate = Cell::percent(0.5).interval(Interval { low: 0.4, high: 0.6 });
    table
        .row([text.into(), rate.starred(true).strong(true)])
        .row(["b".into(), Cell::percent(None)]);
    let plot = Plot::new("Rates", Axis::count("Rank"), Axis::percent("Rate"));
    let plot = plot
        .line(text, [(1.0, 0.5), (30.0, 1.0)])
        .band([(1.0, Interval { low: 0.25, high: 0.75 })]);
    let (names, files): (Vec<_>, Vec<_>) =
        Report::new("").table(&table).plot(&plot).figures().into_iter().unzip();
    assert_eq!(names, ["rates.tex", "rates.csv", "rates-2.svg", "rates-2.csv"]);
    let row = r#"=\textless{}b\textgreater{}\textbackslash{}x\_1\%,"  & \textbf{{*}50.0} (40.0--60.0) \\"#;
    assert!(files[0].contains(row), "{}", files[0]);
    let cell = r#""'=<b>\x_1%,"" ""#;
    assert_eq!(
        files[1],
        format!("Name,VR,VR low,VR high,VR remark\n{cell},50.0,40.0,60.0,*\nb,,,,\n")
    );
    assert!([">Rank<", ">Rate<", ">1<", "=&lt;b&gt;"].iter().all(|part| files[2].contains(part)));
    assert!([">0<", "<b>", "\u{1}"].iter().all(|part| !files[2].contains(part)));
    assert_eq!(
        files[3],
        format!("series,Rank,Rate,low,high\n{cell},1,0.5,,\n{cell},30,1,,\n{cell},1,,0.25,0.75\n")
    );
}

#[test]
fn a_probit_axis_is_even_in_normal_deviates() {
    // These rates lie 2.326, 1.163 and 0 deviations below the mean.
    let plot = Plot::new("", Axis::probit(""), Axis::linear(""));
    let plot = plot.line("", [(0.0, 0.0), (0.01, 0.0), (0.12238, 0.5), (0.5, 1.0)]);
    let page = Report::new("").plot(&plot).to_string();
    assert_eq!(between(&page, " d=\"M", '"'), "0,2000 1000,1000 2000,0");
}
