"""Every limit, declared once. docs/limits.md says what happens past each."""

from typing import Final, NamedTuple

KIB: Final = 1024
MIB: Final = 1024 * KIB


class Limits(NamedTuple):
    # One mail
    mail_bytes: int = 100 * MIB
    large_mail_bytes: int = 1 * MIB
    parsing_cpu_s: int = 60
    mime_parts: int = 1_000
    mime_depth: int = 40
    header_bytes: int = 1 * MIB
    encoded_words: int = 2_000
    html_bytes: int = 5 * MIB
    html_attributes: int = 500
    alt_chars: int = 150
    body_chars: int = 2_000_000
    references: int = 100
    quote_search_bytes: int = 2_000_000
    otp_body_chars: int = 100_000
    otp_prose_chars: int = 10_000
    otp_links: int = 100

    # Attachments
    picture_bytes: int = 3 * MIB
    unpacked_bytes: int = 200 * MIB
    attached_mail_depth: int = 3
    extraction_bytes: int = 512 * MIB
    extraction_cpu_s: float = 15
    mail_extraction_s: int = 60
    extraction_wait_s: int = 25
    concurrent_extractions: int = 2

    # The browser
    history_pages: int = 200_000
    history_address_chars: int = 2_000
    page_title_chars: int = 200
    closed_tabs: int = 25
    page_objection_s: float = 2
    remote_picture_bytes: int = 10 * MIB
    remote_picture_s: float = 30
    remote_picture_silence_s: int = 10
    remote_picture_redirects: int = 8
    concurrent_remote_pictures: int = 8

    # One query
    query_chars: int = 2_000
    query_terms: int = 100
    query_depth: int = 10
    search_total: int = 1_000
    group_key_chars: int = 320

    # One result
    result_chars: int = 8_000
    max_result_chars: int = 100_000
    page_rows: int = 20
    max_page_rows: int = 200
    snippet_chars: int = 80
    row_field_chars: int = 200

    # One call
    request_bytes: int = 4 * MIB
    reply_bytes: int = 256 * MIB
    calls_per_connection: int = 64
    wait_s: int = 50
    concurrent_waits: int = 64
    large_mail_wait_s: int = 25
    otp_mails: int = 20
    deep_wait_s: int = 15
    deep_search_s: int = 120
    deep_cache_s: int = 60
    deep_searches_per_caller: int = 4

    # One write
    changed_mails: int = 10_000
    triage_actions: int = 500
    labels: int = 20
    recipients: int = 500
    attachments: int = 50
    filename_chars: int = 200
    nested_mails: int = 5
    outgoing_bytes: int = 50 * MIB
    prompts_per_caller: int = 5
    prompts: int = 25
    server_wait_s: int = 20
    activity_days: int = 30

    # Beside a page
    fill_code_age_s: int = 600
    reads_shown: int = 5
    token_shown_s: int = 300

    # Tokens
    token_name_chars: int = 100
    logins: int = 20
    login_s: int = 300
    login_bytes: int = 4 * KIB
    early_cancels: int = 1_000

    # Accounts
    discovery_s: int = 8
    web_answer_bytes: int = 256 * KIB
    user_chars: int = 320
    oauth_wait_s: int = 600
    refusal_rest_s: int = 1_800
    smtp_refusals: int = 3

    # Servers and processes
    disk_reserve_bytes: int = 256 * MIB
    network_timeout_s: int = 30
    password_command_s: int = 60
    helper_silence_s: int = 15
    helper_crashes: int = 5
    helper_crash_window_s: int = 300


LIMITS: Final = Limits()
