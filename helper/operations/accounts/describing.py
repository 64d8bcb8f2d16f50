"""The accounts as Settings shows them."""

from helper.accounts import providers
from helper.api.setup import AccountDetails, AccountList, DescribeAccounts
from helper.operations.accounts.removing import unsent
from helper.operations.context import Context


def describe_accounts(context: Context, _: DescribeAccounts) -> AccountList:
    with context.views(context.copies()) as views:
        return AccountList(
            [
                AccountDetails(
                    row=view.account_row(),
                    imap=str(view.account.imap or ""),
                    smtp=str(view.account.smtp or ""),
                    uses_password_command=bool(view.account.password_command),
                    uses_oauth=view.account.uses_oauth,
                    needs_sign_in=bool(view.sync.needs_sign_in) or view.account.awaits_sign_in,
                    awaits_sign_in=view.account.awaits_sign_in,
                    advice=providers.advice_for(view.account.imap),
                    to_download=view.to_download,
                    hidden=view.account.hidden,
                    display_name=view.account.display_name,
                    signature=view.account.signature,
                    aliases=view.account.aliases,
                    unsent=0 if (copy := context.copy(view.account.id)).work.door.fault else unsent(copy),
                )
                for view in views
            ]
        )
