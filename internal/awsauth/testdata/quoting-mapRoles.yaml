- rolearn: >-
    arn:aws:iam::123456789012:role/aws-reserved/sso.amazonaws.com/AWSReservedSSO_AdministratorAccess_0123456789abcdef
  username: '{{SessionName}}'
  groups: []
- rolearn: arn:aws:iam::123456789012:role/exactly-at-the-limit-of-the-line-0123456789ab
  username: '12345'
  groups:
    - 'true'
    - 'yes'
    - 'null'
    - '1.5'
    - '0x1f'
    - '2024-01-01'
    - 'a: b'
    - 'a #b'
    - a#b
    - it's
    - '''quoted'''
    - '*star'
    - '-dash'
    - '@team'
    - a,b
    - équipe
- rolearn: >-
    arn:aws:iam::123456789012:role/one-past-the-limit-of-the-line-0123456789abcde
  username: >-
    a very long user name with spaces in it that does not fit on one line of
    eighty columns at all
  groups:
    - 'trailing:'
    - ' leading'
    - ''
