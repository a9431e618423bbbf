# aspectly topics, format 2, checksum 4a975fe7bcf1
# Rename, move or join topics, terms and issues. To add an issue, or to split one, write a name and
# a few phrases that say it. Then run
#   aspectly report FOLDER --topics THIS_FILE
# Plurals and other spellings follow their term. Overall and Other are never ranked.

Battery:
  terms: [battery]

Screen:
  terms: [screen]

Overall: []

Other: []
