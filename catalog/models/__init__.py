from .aliases import Alias, AuthorAlias, PaperAlias, ProjectAlias, TopicAlias, VenueAlias
from .contributions import Contribution
from .enquiries import CitationCount, Enquiry, FoundRecord, Service
from .following import Offer, Subscription
from .harvesting import Datestamp
from .history import Change, ChangeSet
from .imports import ImportFile, ImportJob
from .papers import Attachment, Authorship, Paper, PaperLink, PaperQuerySet
from .pdf_contents import PdfContents
from .people import Author
from .provenance import Container, Dismissal, Received, Source, Tombstone
from .reports import SavedReport
from .site import Catalogue, SiteSettings
from .tags import Category, Project, Topic
from .users import Submission, User
from .venues import Venue

__all__ = [
    "Alias",
    "Attachment",
    "Author",
    "AuthorAlias",
    "Authorship",
    "Catalogue",
    "Category",
    "Change",
    "ChangeSet",
    "CitationCount",
    "Container",
    "Contribution",
    "Datestamp",
    "Dismissal",
    "Enquiry",
    "FoundRecord",
    "ImportFile",
    "ImportJob",
    "Offer",
    "Paper",
    "PaperAlias",
    "PaperLink",
    "PaperQuerySet",
    "PdfContents",
    "Project",
    "ProjectAlias",
    "Received",
    "SavedReport",
    "Service",
    "SiteSettings",
    "Source",
    "Submission",
    "Subscription",
    "Tombstone",
    "Topic",
    "TopicAlias",
    "User",
    "Venue",
    "VenueAlias",
]
