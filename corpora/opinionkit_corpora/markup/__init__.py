"""SGML as TREC and NTCIR write it: runs of loosely tagged records, with no root."""
