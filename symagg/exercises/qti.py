"""Exercises as a QTI 1.2 quiz for Canvas, in the form in which Canvas exports its own.

A Canvas question takes one number, so each part of a kind is a group, from which the quiz draws one
variant for each student.
"""

import hashlib
import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from string import ascii_lowercase
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from symagg.exact.digits import Rounded
from symagg.exercises.model import Exercise
from symagg.exercises.parts import Part, entries, points_number
from symagg.exercises.quiz_html import as_html
from symagg.exercises.quizzes import is_essay, lead_in, model_answer, quiz_parts
from symagg.exercises.report import TITLE, instructions, option_texts
from symagg.exercises.tolerances import tolerance
from symagg.render.plain import printable
from symagg.render.report import Math, Paragraph, Text, spans

# Canvas rounds what a student types to four places, and shows a larger number than this with an
# exponent. A key whose digits lie beyond these powers of ten is asked for as a multiple of one.
PLACES = range(-4, 15)

_RESPONSE = "response1"


def qti(exercises: Sequence[Exercise], title: str = TITLE, seed: int = 0) -> bytes:
    """The zip that Canvas imports as "QTI .zip file"."""
    groups: dict[tuple[str, int], list[tuple[Exercise, Part]]] = defaultdict(list)
    for exercise in exercises:
        for place, part in enumerate(quiz_parts(exercise, seed)):
            groups[exercise.kind, place].append((exercise, part))
    root = Element("questestinterop", xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2")
    assessment = SubElement(root, "assessment", title=printable(title))
    _metadata(assessment, cc_maxattempts="1")
    section = SubElement(assessment, "section", ident="root_section")
    section.extend([_group(place, variants) for (_, place), variants in groups.items()])
    # Canvas takes an id that it has seen for a new version of the same quiz or question.
    name = f"symagg{hashlib.sha256(tostring(root)).hexdigest()[:24]}"
    for count, element in enumerate([*section.iterfind("section"), *section.iter("item")]):
        element.set("ident", f"{name}_{count}")
    assessment.set("ident", name)
    return _zipped({"imsmanifest.xml": _manifest(name), f"{name}/{name}.xml": root})


def _group(place: int, variants: Sequence[tuple[Exercise, Part]]) -> Element:
    first, part = variants[0]
    letter = f" ({ascii_lowercase[place]})" if first.question.parts[1:] else ""
    group = Element("section", title=printable(first.title + letter))
    selection = _nested(group, "selection_ordering", "selection")
    SubElement(selection, "selection_number").text = "1"
    _nested(selection, "selection_extension", "points_per_item").text = _points(part)
    # Every question of a group must be marked in the same way.
    by_hand = any(is_essay(part) for _, part in variants)
    for exercise, part in variants:
        group.extend([*_items(exercise, place, part, by_hand)])
    return group


def _items(exercise: Exercise, place: int, part: Part, by_hand: bool) -> Iterator[Element]:
    """The part as a question; a vector as one for each entry."""
    if by_hand:
        item = _item(exercise, place, replace(part, options=()), "essay_question")
        _blank(item, {})
        yield item
    elif part.words or part.options:
        item = _item(exercise, place, part, "multiple_choice_question")
        _choices(item, part)
        yield item
    else:
        yield from (_numerical(exercise, place, part, k) for k in range(len(entries(part.answer))))


def _item(exercise: Exercise, place: int, part: Part, kind: str, note: Text = "") -> Element:
    """A question with its wording, and the worked solution as its comment."""
    item = Element("item", title=printable(exercise.title))
    _metadata(SubElement(item, "itemmetadata"), question_type=kind, points_possible=_points(part))
    asked = [Paragraph(*spans(text)) for text in (part.prompt, note) if text]
    _material(SubElement(item, "presentation"), as_html([*lead_in(exercise, place), *asked]))
    outcomes = _nested(item, "resprocessing", "outcomes")
    SubElement(outcomes, "decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    always = _condition(item, "general_fb", as_html(model_answer(exercise, part)))
    SubElement(always, "other")
    return item


def _numerical(exercise: Exercise, place: int, part: Part, entry: int) -> Element:
    """Canvas gives full marks for every number that a question lists, so it lists no mistakes."""
    key = tolerance(entries(part.answer)[entry], part.digits)
    fits = key.last_place in PLACES and key.first_place in PLACES
    power = 0 if fits else min(key.first_place, key.last_place - PLACES.start)
    key = key.in_units_of(power)
    alone = replace(exercise, question=replace(exercise.question, parts=[part]))
    note: list[str | Math] = [instructions([alone], "Give the number as a decimal")]
    if entries(part.answer)[1:]:
        note.insert(0, f"Give entry {entry + 1} of {len(part.answer)} only. ")
    if power:
        note += [" Give it in units of ", Math(f"10^{{{power}}}", f"10^{power}"), "."]
    item = _item(exercise, place, part, "numerical_question", note)
    _blank(item, {"fibtype": "Decimal"})
    either = SubElement(_condition(item), "or")
    SubElement(either, "varequal", respident=_RESPONSE).text = key.centre.positional
    both = SubElement(either, "and")
    for tag, side in (("vargte", -1), ("varlte", 1)):
        end = Rounded(key.centre.mantissa + side * key.radius.mantissa, key.centre.exponent)
        SubElement(both, tag, respident=_RESPONSE).text = end.positional
    return item


def _blank(item: Element, attributes: dict[str, str]) -> None:
    presentation = _child(item, "presentation")
    response = SubElement(presentation, "response_str", ident=_RESPONSE, rcardinality="Single")
    SubElement(SubElement(response, "render_fib", attributes), "response_label", ident="answer1")


def _choices(item: Element, part: Part) -> None:
    presentation = _child(item, "presentation")
    response = SubElement(presentation, "response_lid", ident=_RESPONSE, rcardinality="Single")
    choices = SubElement(response, "render_choice")
    options = part.words or part.options
    for ident, (option, text) in enumerate(
        zip(options, part.words or option_texts(part), strict=True), 1001
    ):
        label = SubElement(choices, "response_label", ident=str(ident))
        _material(label, as_html([Paragraph(*spans(text))]))
        if trap := part.options and part.trap_for(option):
            chosen = _condition(item, f"{ident}_fb", as_html([Paragraph(trap.feedback)]))
            SubElement(chosen, "varequal", respident=_RESPONSE).text = str(ident)
    right = str(1001 + options.index(part.answer))
    SubElement(_condition(item), "varequal", respident=_RESPONSE).text = right


def _condition(item: Element, comment_id: str = "", comment: str = "") -> Element:
    """A test of the response, to be filled in, that shows a comment or else gives full marks."""
    goes_on = {"continue": "Yes" if comment_id else "No"}
    condition = SubElement(_child(item, "resprocessing"), "respcondition", goes_on)
    test = SubElement(condition, "conditionvar")
    if comment_id:
        SubElement(condition, "displayfeedback", feedbacktype="Response", linkrefid=comment_id)
        _material(
            SubElement(SubElement(item, "itemfeedback", ident=comment_id), "flow_mat"), comment
        )
    else:
        SubElement(condition, "setvar", action="Set", varname="SCORE").text = "100"
    return test


def _manifest(name: str) -> Element:
    namespace = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
    manifest = Element("manifest", identifier=f"{name}_manifest", xmlns=namespace)
    metadata = SubElement(manifest, "metadata")
    SubElement(metadata, "schema").text = "IMS Content"
    SubElement(metadata, "schemaversion").text = "1.1.3"
    SubElement(manifest, "organizations")
    resources = SubElement(manifest, "resources")
    resource = SubElement(resources, "resource", identifier=name, type="imsqti_xmlv1p2")
    SubElement(resource, "file", href=f"{name}/{name}.xml")
    return manifest


def _zipped(files: dict[str, Element]) -> bytes:
    """The members carry no date, so the same quiz is the same file."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as members:
        for name, root in files.items():
            indent(root)
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o644 << 16
            text = tostring(root, encoding="UTF-8", xml_declaration=True)
            members.writestr(member, text, zipfile.ZIP_DEFLATED)
    return archive.getvalue()


def _points(part: Part) -> str:
    return str(points_number(part.points))


def _metadata(parent: Element, **fields: str) -> None:
    metadata = SubElement(parent, "qtimetadata")
    for label, entry in fields.items():
        field = SubElement(metadata, "qtimetadatafield")
        SubElement(field, "fieldlabel").text = label
        SubElement(field, "fieldentry").text = entry


def _material(parent: Element, html: str) -> None:
    SubElement(SubElement(parent, "material"), "mattext", texttype="text/html").text = html


def _nested(parent: Element, outer: str, inner: str) -> Element:
    return SubElement(SubElement(parent, outer), inner)


def _child(parent: Element, tag: str) -> Element:
    return next(parent.iterfind(tag))
