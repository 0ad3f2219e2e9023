import pytest


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<a.b+c@mail.corp.example>, A.B+C@mail.corp.example.", "<<email-1>>, <email-1>."),
        ("→josé@corp.example", "→<email-1>"),
        (r"x\nbob@corp.example", r"x\n<email-1>"),
        ("to%3Dbob%40corp.example", "to%3D<email-1>"),
        ("10.0.0.1:80 and 192.168.1.1/24, 10.0.0.1.", "<address-1>:80 and <address-2>/24, <address-1>."),
        ("203.0.113.9 3.15.201.44", "<address-1> <address-2>"),
        ("ping 8.8.8.8 http://1.2.3.4/", "ping <address-1> http://<address-2>/"),
        ("[2001:db8::1]:443 fe80::1c2d:3e4f%en0", "[<address-1>]:443 <address-2>%en0"),
        ("2001:DB8:0:1:2:3:4:5 fd12:3456::", "<address-1> <address-2>"),
    ],
)
def test_address_is_masked(gate, text, expected):
    assert gate(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "127.0.0.1:8080 0.0.0.0 ::1 255.255.255.0",
        "1.2.3.4 v10.0.0.1 2026.5.18 10.0.19041.1 1.3.6.1.4.1.311",
        'opencv==4.10.0.84 "version": "120.0.99.109" Chrome/120.0.0.0 nvidia-cublas-12.1.3.1',
        "12:30:45 items[2000::2] a.py::test_b std::add dead::beef",
        "icon@2x.png react@18.2.0 @pytest.mark.slow getty@tty1.service +@app.route",
    ],
)
def test_lookalike_stays(gate, text):
    assert gate(text) == text
