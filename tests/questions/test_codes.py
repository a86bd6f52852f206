import pytest
import zxingcpp
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from zxingcpp import BarcodeFormat

from firstsight.meaning.page import Page
from firstsight.meaning.queries import Fact, Intent, Query, Target
from firstsight.reading.barcodes import barcodes
from tests.modes.stage import Stage
from tests.questions.pages import page_of


def decoded(text, form, **options):
    return barcodes(Image.fromarray(zxingcpp.create_barcode(text, form, **options).to_image(scale=3)))


def heard(codes, query=None, words="", print_="", **parts):
    page = page_of(print_, barcodes=tuple(codes)) if print_ else Page(barcodes=tuple(codes))
    stage = Stage(pages=lambda *_: codes, whole_pages=lambda *_: [page], **parts)
    return " ".join(sentence.spoken for sentence in stage.sentences(query or "read", words))


@pytest.mark.parametrize(
    ("digits", "form", "identity"),
    [
        ("55123457", BarcodeFormat.EAN8, "0000055123457"),
        ("04252614", BarcodeFormat.UPCE, "0042100005264"),
        ("036000291452", BarcodeFormat.UPCA, "0036000291452"),
        ("4006381333931", BarcodeFormat.EAN13, "4006381333931"),
    ],
)
def test_a_product_s_number_is_said_as_printed_and_kept_as_thirteen_digits(digits, form, identity):
    [code] = decoded(digits, form)
    assert code.text == identity
    assert Stage(pages=lambda *_: [code]).said("read") == [f"A product's barcode, number {digits}."]


@pytest.mark.parametrize(
    ("text", "form", "said"),
    [
        ("[01]09506000134352[10]X(17)990101[17]290215", BarcodeFormat.DataMatrix, "Expires fifteenth of February"),
        ("[01]09506000134352[11]250101[17]311100", BarcodeFormat.Code128, "Expires November twenty thirty-one."),
        ("[01]09506000134352[15]270704", BarcodeFormat.QRCode, "Best before fourth of July"),
        ("https://example.org/01/09506000134352/10/A1?17=300900", BarcodeFormat.QRCode, "Expires September"),
    ],
)
def test_a_gs1_code_gives_its_expiry_as_a_date(text, form, said):
    codes = decoded(text, form, gs1=text[0] == "[")
    answer = heard(codes, Query(Intent.LOOK_UP, fact=Fact.EXPIRY), print_="Aspirin")
    assert said in answer and "Made" not in answer and "January" not in answer
    assert said in heard(codes)


def test_a_printed_expiry_is_given_beside_the_code_s():
    codes = decoded("[01]09506000134352[17]311100", BarcodeFormat.DataMatrix, gs1=True)
    said = heard(codes, Query(Intent.LOOK_UP, fact=Fact.EXPIRY), print_="EXP MAY 2030")
    assert "November" in said and "May" in said


def test_a_batch_is_spelt_and_a_weight_has_its_point():
    codes = decoded("[01]09506000134352[3103]001250[10]5MG7", BarcodeFormat.DataMatrix, gs1=True)
    assert "1.25 kilograms" in heard(codes).replace(" point two five", ".25").replace("one", "1")
    assert "Batch five, M, G, seven." in heard(
        codes, Query(Intent.LOOK_UP, (Target("batch number"),), fact=Fact.NUMBER)
    )


@pytest.mark.parametrize("question", ["What's the Wi-Fi password?", "Spell the password"])
def test_a_network_is_named_and_its_password_is_spelt_only_on_request(understanding, question):
    codes = decoded(r"WIFI:P:Zq\;7 b!;S:Mill House;T:WPA;;", BarcodeFormat.QRCode)
    assert heard(codes) == 'A QR code for the Wi-Fi network "Mill House". Ask me for its password.'
    assert "seven" not in heard(codes, Query(Intent.LOOK_UP, (Target("qr code"),), fact=Fact.NUMBER))
    assert heard(codes, "ask", question, understanding=understanding).endswith(
        "Its password is: capital Z, Q, semicolon, seven, space, B, exclamation mark."
    )


@given(st.text('aZ7 ;:,\\"é', min_size=1, max_size=8), st.text('aZ7 ;:,\\"', max_size=8))
def test_any_name_and_password_come_through_their_escapes(name, password):
    from firstsight.reading.payloads import network_in

    escaped = [text.translate({ord(each): f"\\{each}" for each in ';:,\\"'}) for text in (name, password)]
    network = network_in("WIFI:T:WPA;S:{};P:{};;".format(*escaped))
    assert (network.name, network.password) == (name, password)


@given(
    st.lists(st.sampled_from(["17", "3103", "10", "01", "99", "271301", "280229", "0", "\x1d", "{", "²"]), max_size=9)
)
def test_any_gs1_data_can_be_worded(pieces):
    from firstsight.meaning.barcode import Barcode, Symbol
    from firstsight.reading.payloads import elements_in

    data = "".join(pieces)
    assert heard([Barcode(Symbol.OTHER, data, elements=elements_in(data))]).startswith("A barcode")


EVENT = "BEGIN:VEVENT\nSUMMARY:Choir\nDTSTART{}\nEND:VEVENT"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "BEGIN:VCARD\r\nVERSION:3.0\r\nN:Park;Jo;;Dr;\r\nORG:Mill\\, Ltd\r\nTEL;TYPE=FAX:5550199\r\n"
            "item1.EMAIL:jo@exam\r\n ple.org\r\nEND:VCARD",
            "a contact, which says: Dr Jo Park. Mill, Ltd. Fax 5550199. Email jo@example.org.",
        ),
        (
            "BEGIN:VCARD\nN:X;Y\nFN;ENCODING=QUOTED-PRINTABLE:Ren=C3=A9\nPHOTO:AAAA\nEND:VCARD",
            "a contact, which says: René. It has fields that I don't know.",
        ),
        ("MECARD:N:Park,Jo;TEL:5550100;;", "a contact, which says: Jo Park. Phone 5550100."),
        (
            "BEGIN:VCALENDAR\nBEGIN:VTIMEZONE\nDTSTART:19700329T020000\nEND:VTIMEZONE\n"
            + EVENT.format(":20280612T140000Z\nSTATUS:CANCELLED"),
            "an event, which says: Choir. Status: CANCELLED. Starts 12 June 2028 at 14:00 UTC.",
        ),
        (
            EVENT.format(";VALUE=DATE:20280612\nDTEND;VALUE=DATE:20280615"),
            "an event, which says: Choir. Starts 12 June 2028. Ends 14 June 2028.",
        ),
        ("mailto:a+b@example.org?subject=Hi%20Jo", "an email, which says: To a+b@example.org. Subject: Hi Jo."),
        ("MATMSG:TO:a@example.org;SUB:Hi;;", "an email, which says: To a@example.org. Subject: Hi."),
        ("tel:+15550100", "a call, which says: Phone +15550100."),
        ("SMSTO:5550100:Note: late", "a text message, which says: To 5550100. Message: Note: late."),
        ("sms:5550100?body=STOP", "a text message, which says: To 5550100. Message: STOP."),
        ("geo:-33.86,151.2;u=5", "a place, which says: Latitude 33.86 south. Longitude 151.2 east."),
        ("geo:0,0?q=4+Mill+Lane", "a place, which says: 4 Mill Lane."),
    ],
)
def test_a_code_for_a_contact_an_event_a_message_or_a_place_is_said_in_words(text, said):
    assert Stage(pages=lambda *_: decoded(text, BarcodeFormat.QRCode)).said("read") == [f"A QR code for {said}"]


def test_a_contact_s_number_answers_a_question_and_is_said_by_its_digits():
    codes = decoded("MECARD:N:Park,Jo;TEL:5550100;EMAIL:jo@example.org;;", BarcodeFormat.QRCode)
    said = heard(codes, Query(Intent.LOOK_UP, fact=Fact.PHONE), print_="Scan me")
    assert "five five five" in said.replace(",", "") and "example" not in said


@pytest.mark.parametrize("text", ["otpauth://totp/Mill:jo?secret=KRSXG5", " OTPAUTH-migration://offline?data=KRSXG5"])
def test_a_one_time_password_s_secret_is_neither_kept_nor_spoken(text):
    codes = decoded(text, BarcodeFormat.QRCode)
    assert "KRSX" not in repr(codes)
    for query in (None, Query(Intent.LOOK_UP, fact=Fact.PASSWORD)):
        assert "I don't say its secret" in heard(codes, query)


@given(
    st.sampled_from(["BEGIN:VCARD\n", "BEGIN:VEVENT\n", "MECARD:", "mailto:", "tel:", "smsto:", "geo:", "otpauth://"]),
    st.lists(st.sampled_from([*":;,?=%\\\n[{1", "N", "DTSTART:", "DTEND:", "00010101", "20281399", "T2500"])),
)
def test_any_card_can_be_worded(opening, pieces):
    assert heard(decoded(opening + "".join(pieces), BarcodeFormat.QRCode)).startswith("A QR code")
