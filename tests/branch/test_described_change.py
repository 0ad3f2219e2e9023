from tests.branch.team import CENTS, TESTS


def test_it_lists_the_tests_and_what_was_undone(new_shop):
    shop = new_shop().branch().write("debug.py", "print()\n").commit()
    shop.sh("git rm -q debug.py")
    change = shop.write("tests/test_cart.py", TESTS + CENTS).commit().records().change
    assert [(test.change, test.path, test.name) for test in change.tests] == [
        ("added", "tests/test_cart.py", "test_cents")
    ]
    assert (change.undone, change.all_tests_read) == (["debug.py"], True)


def test_a_test_file_that_is_no_text_is_not_read(new_shop):
    assert not new_shop().branch().write("tests/test_a.py", "\0").commit().records().change.all_tests_read
