"""The ways out of Maho and in from the disk: SMTP, files to attach, and saved attachments."""
