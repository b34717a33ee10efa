package lsp

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// A Transport carries whole JSON-RPC messages, without headers.
type Transport interface {
	// Receive waits for the editor's next message. It returns io.EOF after the last.
	Receive() ([]byte, error)
	// Send is never called by two goroutines at once.
	Send(message []byte) error
}

// maxMessage is far above the largest spec that can be checked.
const maxMessage = 64 << 20

// Stream returns the Transport for a pair of pipes, on which a Content-Length header precedes each message.
func Stream(in io.Reader, out io.Writer) Transport { return stream{bufio.NewReader(in), out} }

// A stream does its own framing. That of package jsonrpc2 loses its place after a body that is not JSON.
type stream struct {
	in  *bufio.Reader
	out io.Writer
}

func (s stream) Send(message []byte) error {
	_, err := fmt.Fprintf(s.out, "Content-Length: %d\r\n\r\n%s", len(message), message)
	return err
}

func (s stream) Receive() ([]byte, error) {
	if _, err := s.in.Peek(1); err != nil {
		return nil, err
	}
	length, err := s.readHeaders()
	if err != nil {
		return nil, err
	}
	message := make([]byte, length)
	if _, err := io.ReadFull(s.in, message); err != nil {
		return nil, fmt.Errorf("the input ends inside a message of %d bytes: %w", length, io.ErrUnexpectedEOF)
	}
	return message, nil
}

var errNoHeader = errors.New(`expected a message of the Language Server Protocol, which starts with "Content-Length:"`)

// readHeaders returns the length of the message that follows them.
func (s stream) readHeaders() (int, error) {
	length := -1
	for {
		line, err := s.in.ReadSlice('\n')
		header := strings.TrimSpace(string(line))
		if err == nil && header == "" && length >= 0 {
			return length, nil
		}
		name, value, isHeader := strings.Cut(header, ":")
		if err != nil || !isHeader {
			return 0, errNoHeader
		}
		if strings.EqualFold(name, "Content-Length") {
			length, err = strconv.Atoi(strings.TrimSpace(value))
			if err != nil || length < 0 || length > maxMessage {
				return 0, fmt.Errorf("%q: a message may have 0 to %d bytes", header, maxMessage)
			}
		}
	}
}
