//! FRGC's signature sets and metadata.

use super::recordings::Recording;

/// The real root tag breaks lines before and within an attribute's value.
const SET_START: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<biometric-signature-set
    name="A rehearsal"
    xmlns="http://www.bee-biometrics.org/schemas/sigset/0.1"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation=
"http://www.bee-biometrics.org/schemas/sigset/0.1
http://www.bee-biometrics.org/schemas/sigset/0.1/simple.xsd">

<biometric-signature name="nd1S00000"/>
"#;

pub(super) fn signature_set(set: &[Recording]) -> String {
    let signature = |Recording { id, subject, file, .. }: &Recording| {
        format!(
            r#"<biometric-signature name="{subject}">
  <presentation name="{id}" modality="face" file-name="{file}" file-format="jpeg"/>
</biometric-signature>
"#
        )
    };
    format!(
        "{SET_START}{}</biometric-signature-set>\n",
        set.iter().map(signature).collect::<String>()
    )
}

pub(super) fn metadata<'a>(recordings: impl Iterator<Item = &'a Recording>) -> String {
    let mut text =
        "<Recordings>\n  <Recording recording_id=\"nd1R00000\" subject_id=\"nd1S00000\"/>\n"
            .to_owned();
    for Recording { id, subject, points: [right, left, nose], .. } in recordings {
        text += &format!("  <Recording recording_id=\"{id}\" subject_id=\"{subject}\">\n");
        for (element, point) in [("LeftEyeCenter", left), ("RightEyeCenter", right), ("Nose", nose)]
        {
            text += &format!("    <{element} x=\"{}\" y=\"{}\"/>\n", point.x, point.y);
        }
        text += "  </Recording>\n";
    }
    text + "</Recordings>\n"
}
