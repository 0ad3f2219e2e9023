"""Names and passwords that are also everyday words. They are masked only where the context shows what they are."""

import re

_ACCOUNTS = """
    actions admin administrator agent agents airflow alpine android ansible apache application azureuser backup
    bitnami build builder buildkite buildkite-agent circleci claude client cloud coder codespace codespaces codex
    container daemon debian default demo deploy deployer developer devuser docker ec2-user elasticsearch fedora
    gateway github gitlab gitlab-runner gitpod gradle guest jenkins jovyan jupyter linux local macos maven mysql nginx
    node nonroot openclaw operator oracle owner playwright postgres pytest python redis runner runneradmin sandbox
    server service spark staff system systemd test tester testing tests testuser tomcat travis ubuntu user username
    users vagrant vscode vsts wheel windows worker www-data anvil appuser myuser yourname someone somebody
"""
_PLACES = """
    about account api assets banner cache cluster code components config content dashboard data database desktop
    details develop development docs domain example feed files foobar header help home host hostname images index
    items laptop list login logout logs machine main master media name news overview page pages path primary product
    production products profile project projects proxy public remote repo report reporter review reviewer search
    settings shared site source staging start static status storage string task tasks temp tools unknown view views
    welcome work workspace
"""
_ROLES = """
    codecov coderabbitai copilot cursor dependabot devin gemini github-actions netlify renovate vercel
    author committer contributor engineer fixture maintainer nobody other person release teammate
"""
_GIVEN_NAMES = """
    bill brown chase chip dash dean drew field frank gene grace grant green hope hunter jack lane long mark miles
    nick pace park pass read rich rose ruby rust smart stone swift white will young
"""
_PASSWORDS = """
    changeit changeme disabled enabled expected external failed hardcoded incorrect insecure internal invalid
    keycloak localhost minioadmin mysecret mypassword optional original passphrase password password1 placeholder
    argument inherit options parameter passed skipped
    private provided rabbitmq redacted required response secret secrets success undefined whatever
"""

_EVERYDAY = frozenset(f"{_ACCOUNTS} {_PLACES} {_ROLES} {_GIVEN_NAMES} {_PASSWORDS}".encode().split())
_NOBODY_IN_PARTICULAR = frozenset(f"{_ACCOUNTS} {_PLACES} {_ROLES} a an the your ci bot dev qa".encode().split())


def is_everyday(word: bytes) -> bool:
    """Whether masking this word wherever it occurs would shred text that has nothing to do with it."""
    return len(word) < 4 or word.lower() in _EVERYDAY


def is_everyday_name(name: bytes) -> bool:
    """Also "Test User" and `build-agent`, which would take `test_user_login` with them. "Bill Green" is a person."""
    return is_everyday(name) or _NOBODY_IN_PARTICULAR.issuperset(re.split(rb"[ ._-]", name.lower()))
